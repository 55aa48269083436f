#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pmpp {

/// What becomes of a measurement made on a busy machine. It is never used on a quiet one.
enum class WhenBusy { forget, keep_for_a_while };

/// The `count` numbers that `measure` gave for this key, on this machine, with this build of pmpp.
std::vector<double> measure_once(const std::string& key, std::size_t count,
                                 const std::function<std::vector<double>()>& measure,
                                 WhenBusy when_busy = WhenBusy::forget);

}  // namespace pmpp
