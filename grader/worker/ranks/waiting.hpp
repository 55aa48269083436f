#pragma once

#include "grader/worker/ranks/link.hpp"

namespace pmpp::ranks {

inline const Host* host = nullptr;

/// Lives for as long as one of the student's calls may wait for other ranks.
class Waiting {
 public:
  Waiting(const char* call, int peer, Traffic traffic) { host->enter(call, peer, traffic); }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() { host->leave(); }
};

}  // namespace pmpp::ranks
