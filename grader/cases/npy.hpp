#pragma once

#include <string>
#include <string_view>

#include "grader/problems/problem.hpp"

// NumPy's .npy format, version 1.0, for row-major little-endian arrays.
namespace pmpp {

std::string encode_npy(Type type, const Extents& extents, const void* elements);

/// The elements' bytes. Throws an Error that says how the file differs from such an array.
std::string decode_npy(std::string_view file, Type type, const Extents& extents);

}  // namespace pmpp
