#pragma once

#include <span>

#include "grader/batch/assignment.hpp"
#include "grader/batch/overrides.hpp"
#include "grader/batch/record.hpp"
#include "grader/batch/results_folder.hpp"

namespace pmpp::batch {

/// One student's work on one exercise.
struct Item {
  const Student* student = nullptr;
  const Part* part = nullptr;
  Match match;
  Override manual;
  std::string source_hash;
  std::string fingerprint;
  std::optional<Record> record;  // only one that still holds

  bool awaits_verdict() const { return match.status == Match::Status::found && !record; }
  bool awaits_timing() const;
  bool is_pending() const { return awaits_verdict() || awaits_timing(); }
};

/// Everything that there is to grade in a results folder, and how far that has got.
class Plan {
 public:
  Plan(const Course& course_to_use, const ResultsFolder& results, Assignment given,
       Overrides decided);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Course& course;
  const ResultsFolder& folder;
  Assignment assignment;
  Overrides overrides;
  std::vector<Item> items;  // by student, and then in the assignment's order

  std::span<const Item> items_of(const Student& student) const;
  std::vector<Item*> pending();
  fs::path file_of(const Item& item) const;
  std::uint64_t seed_of(const Part& part) const;
  const std::string& exercise_hash(const Part& part) const;

  /// Takes up the item's stored record, if that is of the same source, exercise and settings.
  void load_record(Item& item) const;
  void store_record(Item& item, Record record) const;
  /// So that what the machine failed at last time is tried again.
  void forget_ungraded();

 private:
  void add_items(const Student& student);

  std::map<std::string, std::string> exercise_hashes_;
};

}  // namespace pmpp::batch
