#include "grader/judge/result.hpp"

namespace pmpp {

const char* name_of(Verdict verdict) {
  constexpr const char* names[] = {"pass", "fail", "compile-error", "not-started", "ungraded"};
  return names[static_cast<int>(verdict)];
}

const char* name_of(DeviceKind device) {
  return device == DeviceKind::gpu ? "gpu" : "simulator";
}

// A proven failure outranks whatever could not be checked.
Verdict verdict_of(const Result& result) {
  if (has_error(result.findings)) return Verdict::fail;
  return result.obstacle ? Verdict::ungraded : Verdict::pass;
}

int exit_status(const std::vector<Result>& results) {
  int status = 0;
  for (const Result& result : results) {
    if (result.verdict == Verdict::ungraded) {
      status = 3;
    } else if (result.verdict != Verdict::pass) {
      return 1;
    }
  }
  return status;
}

}  // namespace pmpp
