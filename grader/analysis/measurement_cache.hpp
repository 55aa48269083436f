#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pmpp {

/// The `count` numbers that `measure` gave for this key, on this machine, with this build of pmpp.
/// What is measured on a busy machine is not kept.
std::vector<double> measure_once(const std::string& key, std::size_t count,
                                 const std::function<std::vector<double>()>& measure);

}  // namespace pmpp
