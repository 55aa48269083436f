#include "grader/support/error.hpp"

#include <cerrno>
#include <system_error>

namespace pmpp {

void throw_errno(const std::string& action) {
  const std::string reason = std::generic_category().message(errno);
  throw Error("Cannot " + action + ": " + reason + ".");
}

}  // namespace pmpp
