#pragma once

#include <memory>

#include "grader/judge/trial.hpp"
#include "grader/judge/upload_ahead.hpp"

namespace pmpp {

/// The course's solution or a capstone's peer, in a GPU worker of its own, timed turn about with
/// the student's code. Nothing that goes wrong with it touches the verdict: it just drops out.
class Rival {
 public:
  /// One that is absent.
  Rival() = default;
  /// Absent if the course has no solution, or that is the file being checked.
  static Rival reference(const Course& course, const Submission& submission);
  static Rival peer(const Course& course, const Submission& submission);

  /// Gets the inputs that are likely to be timed, unless it is dismissed first.
  void load_inputs(CaseStore& cases, const Wait& is_dismissed);

  /// Begins a case, and checks that this rival's answer to it is right.
  void warm_up(const PreparedCase& prepared);
  /// A call that is not counted.
  void rehearse(const PreparedCase& prepared) { call(prepared, false); }
  void take_turn(const PreparedCase& prepared, double student_seconds, const Session& student);

  /// In its warm-up and its first turn. True of one that takes no part.
  bool has_repeated_itself() const;
  std::optional<Comparison> comparison() const;
  /// Why it dropped out.
  const std::string& trouble() const { return trouble_; }

 private:
  Rival(std::string name, const Submission& submission, Toolkit toolkit, const fs::path& file,
        const std::vector<std::string>& libraries);
  std::optional<double> call(const PreparedCase& prepared, bool compare);
  void drop_out(std::string_view reason);

  std::string name_;
  std::unique_ptr<Session> session_;
  std::string trouble_;
  double warm_up_seconds_ = 0;
  std::vector<double> seconds_;
  std::vector<double> ratios_;
  std::vector<double> witnessed_ratios_;
};

}  // namespace pmpp
