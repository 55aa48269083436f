#pragma once

#include <optional>
#include <vector>

#include "grader/worker/client.hpp"

namespace pmpp::worker {

/// Gives each rank its request, and waits for all replies, since ranks may need each other to
/// finish. Throws as Client::ask does, and Stopped also for a deadlock. Once a rank reports a
/// fault, the others are not waited for.
std::vector<std::optional<Reply>> ask_together(const std::vector<Client*>& ranks,
                                               const std::vector<Request>& requests,
                                               const Limits& limits);

}  // namespace pmpp::worker
