#pragma once

#include <string>
#include <vector>

#include "grader/support/process.hpp"

namespace pmpp {

enum class Confinement { landlock, bubblewrap, none };

const char* name_of(Confinement confinement);
/// Whether this machine can confine a process that way.
bool is_available(Confinement confinement);

/// What every sandbox on this machine may read: the compilers, CUDA and the system's libraries.
struct SandboxPolicy {
  Confinement confinement = Confinement::none;
  std::vector<fs::path> readable;
};

/// `programs` are those whose installations are needed. Throws an Error if that would open up
/// one of the `secret` folders.
SandboxPolicy make_policy(Confinement confinement, const std::vector<fs::path>& programs,
                          const std::vector<fs::path>& secret);

/// Where one submission is compiled and run. Its folders go with it.
class Sandbox {
 public:
  Sandbox(SandboxPolicy policy, const fs::path& own_files);

  bool confines() const { return policy_.confinement != Confinement::none; }
  /// A compiler writes in one folder under this, and a worker only reads here.
  fs::path builds() const { return folder_.path() / "builds"; }
  /// A worker's current folder, and the only one in which it can write.
  fs::path scratch() const { return folder_.path() / "scratch"; }
  /// Whether a worker has too many threads, files or bytes in shared memory.
  bool is_overrun(pid_t worker, std::uint64_t most_shared_bytes) const;
  /// Copies a file of pmpp's own to where a worker can read it.
  fs::path admit(const fs::path& file) const;

  Command compiler(Command command, std::vector<fs::path> include_folders) const;
  Command worker(Command command, bool uses_gpu) const;

 private:
  struct Access;
  Command confine(Command command, const Access& access) const;

  SandboxPolicy policy_;
  fs::path own_files_;
  TemporaryFolder folder_;
};

}  // namespace pmpp
