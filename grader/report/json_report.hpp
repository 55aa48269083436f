#pragma once

#include <string>
#include <vector>

#include "grader/judge/doctor.hpp"
#include "grader/judge/result.hpp"

// The documents that --json prints. docs/json.md describes them.
namespace pmpp {

std::string results_json(const std::vector<Result>& results);
std::string amdahl_json(double parallel, double speedup);
/// For a result that has times.
std::string amdahl_json(const Result& result);
std::string doctor_json(const std::vector<Diagnosis>& diagnoses);
std::string error_json(const Error& error);

}  // namespace pmpp
