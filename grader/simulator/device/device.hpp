#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grader/findings/simulation.hpp"
#include "grader/simulator/device/launch.hpp"
#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/memory/memory.hpp"

namespace pmpp::simulator {

struct DeviceState;

/// The context of a copy, fill or release that the host asks for.
struct HostCall {
  StreamOrder order;
  SourceLine where;
  bool is_compared = false;  // see HostAccess
};

/// A simulated GPU. It does each thing at once, on the calling thread, and is not thread-safe.
/// Streams, limits on launches and error codes are the runtime's business.
class Device {
 public:
  Device();
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// Starts a fresh report with no observers. Modules and memory stay. Call it before `load`,
  /// which needs the student's folders; `settings.modules` is left to the caller.
  void begin(const SimulationSettings& settings);
  void add_observer(std::unique_ptr<Observer> observer);
  /// Lets the observers finish, and drops them.
  void finish();
  [[nodiscard]] SimulationReport& report();
  [[nodiscard]] const SimulationSettings& settings() const;

  /// Loads the text of one file's PTX, and of its -G PTX (or nothing), and gives the module's
  /// number. The two builds share their variables. Throws ptx::ParseError.
  std::size_t load(std::string ptx, std::string debug_ptx = {});
  /// By PTX symbol, or null. Module `preferred` is searched first, then all the others.
  [[nodiscard]] const Kernel* find_kernel(std::string_view symbol, std::size_t preferred = 0);
  /// A __device__, __constant__ or __managed__ variable, likewise.
  [[nodiscard]] Object* find_variable(std::string_view symbol, std::size_t preferred = 0);
  /// Gives every variable its initial value again, as cudaDeviceReset does.
  void reset_variables();

  /// For allocating and finding objects. Change their bytes through the calls below, which keep
  /// shadows and observers up to date. The caller checks ranges, with Object::holds.
  [[nodiscard]] Memory& memory();
  void write(Object& to, std::uint64_t offset, const void* from, std::uint64_t size,
             const HostCall& call = {});
  void read(void* to, const Object& from, std::uint64_t offset, std::uint64_t size,
            const HostCall& call = {});
  void copy(Object& to, std::uint64_t to_offset, const Object& from, std::uint64_t from_offset,
            std::uint64_t size, const HostCall& call = {});
  void fill(Object& to, std::uint64_t offset, std::uint8_t value, std::uint64_t size,
            const HostCall& call = {});
  void release(Object& object, const HostCall& call = {});

  /// Runs a kernel to its end and adds its LaunchRecord to the report. If the settings ask for it
  /// and the kernel is the student's, its -G build is rehearsed first.
  Outcome launch(const Launch& launch);

  /// Where kernels' printf text and assertion messages go: stdout and stderr unless changed.
  using Printer = std::function<void(std::string_view text, bool is_error)>;
  void set_printer(Printer printer);
  /// The most that kernels may take with malloc: 8 MiB unless changed.
  void set_heap_limit(std::uint64_t bytes);

  /// Empty for `never_written`.
  [[nodiscard]] const Origin& origin(OriginId id) const;

 private:
  std::unique_ptr<DeviceState> state_;
};

}  // namespace pmpp::simulator
