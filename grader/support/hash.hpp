#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmpp {

/// 32 hexadecimal digits that stand for the parts and their order. For caches, not for secrets.
std::string digest(const std::vector<std::string_view>& parts);

std::uint64_t hash_number(std::string_view text, std::uint64_t seed);

}  // namespace pmpp
