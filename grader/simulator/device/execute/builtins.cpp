// The functions that the driver supplies to kernels.
#include <fmt/core.h>

#include <algorithm>

#include "grader/simulator/device/execute/access.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/printf_format.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::size_t longest_format = 1 << 16;
constexpr std::uint64_t heap_granule = 64;

/// One lane's call.
class Call final : public PrintfArguments {
 public:
  Call(Warp& warp, const Instruction& instruction, unsigned lane)
      : warp_(warp),
        instruction_(instruction),
        site_(warp.frame->routine->calls[instruction.constant]),
        lane_(lane) {}

  void print() {
    next_argument_ = argument(1);
    if (argument(0) == 0) return give(UINT64_MAX);
    const std::string text = format_printf(string_at(argument(0), longest_format), *this);
    if (!grid().is_rehearsal) grid().device.printer(text, false);
    grid().instructions += text.size();  // or an endless flood would take long to reach the limit
    give(arguments_taken_);
  }

  /// Prints the lane's message, as a GPU does, and gives the condition.
  std::string fail_assertion() {
    std::string condition = string_at(argument(0), longest_format);
    if (grid().is_rehearsal) return condition;
    const Index3& block = warp_.block->id.index;
    const Index3 thread = thread_index(grid().launch.block, warp_.number * warp_size + lane_);
    grid().device.printer(
        fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                    string_at(argument(1), longest_format), argument(2),
                    string_at(argument(3), longest_format), block[0], block[1], block[2], thread[0],
                    thread[1], thread[2], condition),
        true);
    return condition;
  }

  void allocate() {
    DeviceState& device = grid().device;
    const std::uint64_t size = argument(0);
    const bool fits =
        size <= device.heap_limit && device.heap_bytes + heap_cost(size) <= device.heap_limit;
    Object* object = fits ? device.memory.allocate(size, ObjectKind::heap) : nullptr;
    if (object == nullptr) return give(0);
    device.heap_bytes += heap_cost(size);
    object->allocated_at = warp_.site(instruction_).line->where;
    give(object->address);
  }

  void release() {
    if (argument(0) == 0) return;
    DeviceState& device = grid().device;
    Object* object = device.memory.find(argument(0));
    if (object == nullptr || object->kind != ObjectKind::heap || object->address != argument(0)) {
      crash("The kernel freed a pointer that did not come from malloc or new in a kernel.");
    }
    if (object->freed) crash("The kernel freed the same memory twice.");
    device.heap_bytes -= heap_cost(object->size);
    object->freed_at = warp_.site(instruction_).line->where;
    device.memory.release(*object);
  }

  std::uint64_t next(unsigned size) override {
    next_argument_ = align_up(next_argument_, size) + size;
    ++arguments_taken_;
    // A format that asks for too much prints rubbish on a GPU, but does not fault.
    const std::span<const std::byte> bytes = bytes_from(next_argument_ - size);
    std::uint64_t value = 0;
    if (bytes.size() >= size) std::memcpy(&value, bytes.data(), size);
    return value;
  }

  std::string string_at(std::uint64_t address, std::size_t longest) override {
    const std::span<const std::byte> bytes = bytes_from(address);
    if (bytes.empty()) crash("The kernel printed a string that is not in device memory.");
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()),
                                std::min(bytes.size(), longest));
    return std::string(text.substr(0, text.find('\0')));
  }

 private:
  static std::uint64_t heap_cost(std::uint64_t size) { return align_up(size + 1, heap_granule); }

  [[nodiscard]] Grid& grid() const { return *warp_.grid; }

  [[nodiscard]] std::size_t place(Extent extent) const {
    return std::size_t{lane_} * warp_.frame->routine->local_bytes + extent.offset;
  }

  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    std::uint64_t value = 0;
    if (index >= site_.arguments.size()) return value;
    const Extent extent = site_.arguments[index];
    std::copy_n(warp_.frame->local.data() + place(extent), std::min(extent.size, 8U),
                reinterpret_cast<std::byte*>(&value));
    return value;
  }

  void give(std::uint64_t value) const {
    if (site_.results.empty()) return;
    const Extent extent = site_.results[0];
    std::copy_n(reinterpret_cast<const std::byte*>(&value), std::min(extent.size, 8U),
                warp_.frame->local.data() + place(extent));
    if (!warp_.tracks_undefined) return;
    std::fill_n(warp_.frame->local_shadow.data() + place(extent), extent.size, defined_value);
  }

  /// From an address to the end of its object; empty if it is invalid.
  [[nodiscard]] std::span<const std::byte> bytes_from(std::uint64_t address) const {
    const Region region = locate(warp_, address);
    const std::uint64_t offset = address - region.address;
    if (region.object == nullptr || region.object->freed || offset >= region.object->size)
      return {};
    return {region.data + std::size_t{lane_} * region.lane_stride + offset,
            region.object->size - offset};
  }

  [[noreturn]] void crash(std::string_view why) const {
    warp_.active = lane_bit(lane_);
    stop_crashed(instruction_, warp_, why);
  }

  Warp& warp_;
  const Instruction& instruction_;
  const CallSite& site_;
  const unsigned lane_;
  std::uint64_t next_argument_ = 0;
  unsigned arguments_taken_ = 0;
};

[[noreturn]] void fail_assertion(Warp& warp, const Instruction& instruction) {
  std::string condition;
  for (const unsigned lane : EachLane{warp.active}) {
    condition = Call(warp, instruction, lane).fail_assertion();
  }
  throw Stop{Outcome::assertion_failed,
             finding_about(warp, instruction, "crash", "assertion",
                           "The assertion `" + printable(condition, 200) + "` failed.")};
}

}  // namespace

bool run_builtin(Warp& warp, const Instruction& call, std::string_view name) {
  if (name == "__assertfail") fail_assertion(warp, call);
  void (Call::* const function)() = name == "vprintf"  ? &Call::print
                                    : name == "malloc" ? &Call::allocate
                                    : name == "free"   ? &Call::release
                                                       : nullptr;
  if (function == nullptr) return false;
  for (const unsigned lane : EachLane{warp.active}) (Call(warp, call, lane).*function)();
  return true;
}

}  // namespace pmpp::simulator
