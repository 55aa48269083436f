#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "grader/findings/finding.hpp"

namespace pmpp {

/// One step of a traced call of `solve`. A GPU gives its times, and the simulator its place.
struct Operation {
  enum class Kind {
    kernel,    // the first three are queued in a stream
    copy_in,   // host to device
    copy_out,  // device to host
    send,      // the rest happen on the host
    receive,   // waiting for another rank's message
    wait,      // waiting for the GPU
    stage,     // a named stretch of host code; it has times on the simulator too
    finish,    // `solve` returns
  };
  Kind kind = Kind::kernel;
  std::string name;          // of the kernel or the call
  std::uint64_t amount = 0;  // a copy's bytes; on the simulator, a kernel's warp instructions
  std::uint32_t stream = 0;  // 0 is the default stream
  int rank = 0;

  SourceLine where;
  /// Of each stream, the last of this rank's operations that is sure to be over before this starts.
  std::vector<std::size_t> after;

  double start = 0;  // seconds since `solve` began
  double end = 0;

  bool is_queued() const { return kind <= Kind::copy_out; }
};

/// A trace keeps no more operations than this.
inline constexpr std::size_t most_operations = 4096;

/// When the operations of one call ran, on its first rank.
struct Schedule {
  std::string case_name;
  bool measured = false;  // else modelled from their dependencies, in no real unit
  double length = 0;
  std::vector<Operation> operations;
};

std::string to_text(const std::vector<Operation>& operations);
/// Throws if the text is no such list, or if one is `after` itself or a later one.
std::vector<Operation> parse_operations(std::string_view text);

}  // namespace pmpp
