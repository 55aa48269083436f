#pragma once

#include <mutex>

#include "grader/cases/case_store.hpp"
#include "grader/course/own_problems.hpp"

namespace pmpp {

/// The cases for all checks of one exercise, made when the first asks.
class SharedCases {
 public:
  SharedCases(const Course& course, const Exercise& exercise, std::uint64_t seed)
      : course_(course), exercise_(exercise), seed_(seed) {}

  CaseStore& get() {
    const std::lock_guard lock(making_);
    if (store_) return *store_;
    task_ = with_problem(course_, exercise_).task;
    return store_.emplace(task_, seed_, course_.golden_folder(*task_.problem));
  }

 private:
  const Course& course_;
  const Exercise& exercise_;
  std::uint64_t seed_;
  std::mutex making_;
  Task task_;
  std::optional<CaseStore> store_;
};

}  // namespace pmpp
