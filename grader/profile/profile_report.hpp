#pragma once

#include <string>

#include "grader/profile/profile.hpp"
#include "grader/report/page.hpp"

namespace pmpp {

/// There must be at least one kernel.
void print_profile(Page& page, const Profile& profile);
std::string profile_json(const Profile& profile);

}  // namespace pmpp
