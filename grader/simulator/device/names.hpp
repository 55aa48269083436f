#pragma once

#include <string>
#include <string_view>

namespace pmpp::simulator {

/// "reduce<256>" for the symbol of `void reduce<256>(float*)`.
std::string function_name(std::string_view symbol);

/// "tile" for the symbol of `multiply(float*)::tile`.
std::string variable_name(std::string_view symbol);

}  // namespace pmpp::simulator
