#pragma once

#include "grader/cases/expectation.hpp"
#include "grader/support/files.hpp"

// A golden case is a folder with NAME.npy for each input and NAME.expected.npy for each output.
namespace pmpp {

inline constexpr std::uint64_t golden_seed = 1;

void write_case(const Task& task, const Instance& instance, const fs::path& folder);

/// These throw an Error that names a missing or damaged file.
void read_golden_inputs(const fs::path& folder, Instance& instance);
void read_golden_outputs(const fs::path& folder, const Instance& instance,
                         Expectation& expectation);

}  // namespace pmpp
