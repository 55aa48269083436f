#pragma once

#include <cstdint>
#include <vector>

namespace pmpp {

/// A balloon over hills at sunset, row by row, from 0 to 1. It has smooth shades, sharp edges and
/// fine stripes, and no symmetry. `channels` is 1 for gray or 3 for interleaved red, green and
/// blue.
std::vector<float> paint_landscape(std::int64_t height, std::int64_t width, std::int64_t channels);

}  // namespace pmpp
