#pragma once

#include <string>
#include <string_view>

namespace pmpp {

/// What lies behind one of nvcc's errors, if it is one that C++ alone does not prepare for.
std::string advise_on_compile_error(std::string_view message);

}  // namespace pmpp
