#pragma once

#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

namespace pmpp::testing {

/// Ends the test as skipped unless Open MPI is installed.
inline void require_mpi() {
  if (!find_program("mpirun") || !find_program("mpicc")) std::exit(77);
}

inline std::string chapter_23_solution(const std::string& id) {
  return read_file(source_root / "solutions/ch23" / (id + ".cu"));
}

/// The solution of ch23-mpi-halo, with `code` at the start of each exchange. It knows `rank`.
inline std::string halo_exchange_after(const std::string& code) {
  return "#include <unistd.h>\n#include <cstdio>\n" +
         replace_all(chapter_23_solution("ch23-mpi-halo"), "  int up =", code + "\n  int up =");
}

}  // namespace pmpp::testing
