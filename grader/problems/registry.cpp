#include "grader/problems/registry.hpp"

namespace pmpp {
namespace {

std::map<std::string, Problem>& registry() {
  static std::map<std::string, Problem> problems;
  return problems;
}

}  // namespace

RegisteredProblem::RegisteredProblem(Problem problem) {
  const std::string name = problem.name;
  registry().emplace(name, std::move(problem));
}

const std::map<std::string, Problem>& all_problems() {
  return registry();
}

}  // namespace pmpp
