#pragma once

#include "grader/findings/simulation.hpp"
#include "grader/support/files.hpp"

// A report that outlasts its program, however that ends. The file is only ever appended to, one
// SimulationReport a line: its launches are new ones, and the rest replaces what came before.
namespace pmpp {

/// An update with no findings leaves the earlier ones standing.
void append_to_report_file(const fs::path& file, const SimulationReport& update);

/// The sum of the updates; empty if there is no such file. A half-written last line is ignored.
SimulationReport read_report_file(const fs::path& file);

}  // namespace pmpp
