#include "grader/simulator/device/execute/access.hpp"

#include <algorithm>

#include "grader/simulator/device/address_map.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

/// A launch goes on this long after its first invalid access, to show other bugs too.
constexpr std::uint64_t instructions_after_fault = 5'000'000;

Region locate_local(const Warp& warp, std::uint64_t address) {
  Frame* frame = warp.frame;
  const unsigned depth = LocalAddress::depth(address);
  const unsigned variable = LocalAddress::variable(address);
  while (frame->depth > depth) frame = frame->caller;
  if (frame->depth != depth || variable >= frame->routine->locals.size()) return {};
  Object* object = frame->routine->locals[variable];
  const std::uint32_t offset = object->packed_offset;
  return {object, LocalAddress::make(depth, variable, offset), frame->local.data() + offset,
          frame->local_shadow.empty() ? nullptr : frame->local_shadow.data() + offset,
          frame->routine->local_bytes};
}

Region region_of(const Warp& warp, Object& object) {
  const bool has_shadow = warp.tracks_undefined && !object.shadow.empty();
  return {&object, object.address, object.data, has_shadow ? object.shadow.data() : nullptr};
}

/// The lanes whose `size` bytes are aligned and lie within `bytes` bytes from `start`.
LaneMask find_offsets(const std::uint64_t* __restrict addresses, std::uint64_t start,
                      std::uint32_t bytes, std::uint32_t size, std::uint32_t* __restrict offsets) {
  LaneMask valid = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint64_t distance = addresses[lane] - start;
    const auto offset = static_cast<std::uint32_t>(distance);
    const std::uint32_t wrong = static_cast<std::uint32_t>(distance >> 32) |
                                (static_cast<std::uint32_t>(addresses[lane]) & (size - 1));
    valid |= (wrong == 0 ? lane_bits[lane] : 0) & (offset <= bytes - size ? all_lanes : 0);
    offsets[lane] = offset;
  }
  return valid;
}
const auto find_offsets_quickly = fastest<find_offsets>();

Finding plain_finding(const Launch& launch, const InvalidAccess& access) {
  // In the order of AccessProblem.
  constexpr std::array<std::pair<const char*, const char*>, 5> texts{{
      {"out-of-bounds", "outside its array"},
      {"misaligned", "at an address that is not a multiple of its size"},
      {"use-after-free", "memory that was freed"},
      {"bad-pointer", "through a pointer that is not to device memory"},
      {"wrong-space", "a kind of memory that does not allow it"},
  }};
  const auto& [cause, text] = texts[static_cast<std::size_t>(access.problem)];
  Finding finding = finding_at(launch, access.site);
  finding.kind = "out-of-bounds";
  finding.cause = cause;
  finding.message =
      std::string(access.kind == AccessKind::load ? "A thread read " : "A thread wrote ") + text +
      ".";
  if (access.object != nullptr) finding.variable = access.object->name;
  return finding;
}

}  // namespace

Region locate(Warp& warp, std::uint64_t address) {
  if (is_local_address(address)) return locate_local(warp, address);
  if (!is_shared_address(address)) {
    Object* object = warp.grid->device.memory.find(address);
    return object != nullptr ? region_of(warp, *object) : Region{};
  }
  const SharedSlot& slot =
      warp.grid->shared_slots[static_cast<std::uint32_t>(address) >> warp.grid->shared_shift];
  Block& block = *warp.block;
  return {slot.object, shared_window + slot.address, block.shared.data() + slot.packed_offset,
          warp.tracks_undefined ? block.shared_shadow.data() + slot.packed_offset : nullptr};
}

Request::Request(Warp& warp, const Instruction& instruction, AccessKind kind,
                 const AccessOptions& options)
    : warp_(warp),
      instruction_(instruction),
      kind_(kind),
      options_(options),
      remaining_(warp.active) {}

void Request::aim(const Operand& base, std::uint64_t offset) {
  if (base.lane_bytes == 4) {
    const std::uint32_t* bases = warp_.read<std::uint32_t>(base);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      addresses[lane] = shared_window + (bases[lane] + static_cast<std::uint32_t>(offset));
    }
  } else {
    const std::uint64_t* bases = warp_.read<std::uint64_t>(base);
    for (unsigned lane = 0; lane < warp_size; ++lane) addresses[lane] = bases[lane] + offset;
  }
  if (!warp_.tracks_undefined) return;
  report_undefined(warp_, instruction_, undefined_in(warp_, instruction_, base),
                   UndefinedUse::Kind::address);
}

void Request::aim(const PerLane<std::uint64_t>& given) {
  addresses = given;
  if (options_.space != Space::shared) return;
  for (std::uint64_t& address : addresses) address = shared_window + (address & UINT32_MAX);
}

bool Request::is_allowed(const Object& object) const {
  const bool is_private = object.space == Space::shared || object.space == Space::local;
  if (options_.space == Space::global && is_private) return false;
  if (options_.space == Space::local && object.space != Space::local) return false;
  if (kind_ == AccessKind::load) return true;
  if (object.space == Space::local) return kind_ == AccessKind::store;
  return object.space == Space::global || object.space == Space::shared;
}

bool Request::next_part() {
  while (remaining_ != 0) {
    const unsigned lane = first_lane(remaining_);
    Object* recent = instruction_.recent_object;
    const Region region = recent != nullptr && addresses[lane] - recent->address < recent->size
                              ? region_of(warp_, *recent)
                              : locate(warp_, addresses[lane]);
    Object* object = region.object;
    if (object != nullptr && !object->freed && object->size >= options_.size() &&
        is_allowed(*object)) {
      part.lanes = remaining_ & find_offsets_quickly(addresses.data(), region.address,
                                                     static_cast<std::uint32_t>(object->size),
                                                     options_.size(), part.offsets.data());
      if (has_lane(part.lanes, lane)) {
        // Host memory can be registered again at the same address, so it is not remembered.
        if (object->data != nullptr && object->kind != ObjectKind::registered) {
          instruction_.recent_object = object;
        }
        part.region = region;
        remaining_ &= ~part.lanes;
        ++parts_;
        return true;
      }
    }
    drop_invalid_lanes(region, lane);
  }
  return false;
}

AccessProblem Request::problem_with(const Region& region, std::uint64_t address) const {
  const Object* object = region.object;
  if (object == nullptr) return AccessProblem::no_object;
  if (object->freed) return AccessProblem::freed;
  if (!is_allowed(*object)) return AccessProblem::wrong_space;
  const bool starts_inside = address - region.address < object->size;
  return starts_inside && address % options_.size() != 0 ? AccessProblem::misaligned
                                                         : AccessProblem::out_of_bounds;
}

void Request::drop_invalid_lanes(const Region& region, unsigned first) {
  const AccessProblem problem = problem_with(region, addresses[first]);
  PerLane<std::int64_t> offsets{};
  LaneMask lanes = 0;
  for (const unsigned lane : EachLane{remaining_}) {
    const std::uint64_t offset = addresses[lane] - region.address;
    if (locate(warp_, addresses[lane]).object != region.object) continue;
    if (problem_with(region, addresses[lane]) != problem) continue;
    if (problem == AccessProblem::out_of_bounds && offset < region.object->size &&
        offset + options_.size() <= region.object->size) {
      continue;
    }
    lanes |= lane_bit(lane);
    offsets[lane] = static_cast<std::int64_t>(offset);
  }
  lanes |= lane_bit(first_lane(remaining_));
  remaining_ &= ~lanes;

  Grid& grid = *warp_.grid;
  const InvalidAccess access{site(lanes),     kind_,         problem,
                             options_.size(), region.object, addresses.data(),
                             offsets.data()};
  // nvcc widens loads of a variable up to its alignment, and only -G code shows the true ones.
  const bool is_widened =
      !grid.is_rehearsal && kind_ == AccessKind::load && problem == AccessProblem::out_of_bounds &&
      region.object->kind == ObjectKind::variable &&
      std::ranges::all_of(offsets,
                          [&](std::uint64_t offset) { return offset < region.object->size; });
  const auto excuses = [&](const auto& observer) { return observer->excuses(access); };
  if (is_widened || std::ranges::any_of(grid.device.observers, excuses)) return;
  bool is_reported = grid.is_rehearsal;
  for (const auto& observer : grid.device.observers)
    is_reported |= observer->invalid_access(access);
  if (grid.fault != Outcome::finished) return;
  grid.fault =
      problem == AccessProblem::misaligned ? Outcome::misaligned_address : Outcome::illegal_address;
  grid.instruction_limit =
      std::min(grid.instruction_limit, grid.instructions + instructions_after_fault);
  if (!is_reported) grid.device.report.findings.push_back(plain_finding(grid.launch, access));
}

Site Request::site(LaneMask lanes) const {
  Site site = warp_.site(instruction_);
  site.lanes = lanes;
  if (line != nullptr) site.line = line;
  return site;
}

MemoryAccess Request::event() const {
  return {.site = site(part.lanes),
          .kind = kind_,
          .order = options_.order,
          .scope = options_.scope,
          .operation = options_.operation,
          .is_noncoherent = options_.is_noncoherent,
          .is_async = is_async,
          .is_first_part = parts_ == 1,
          .size = options_.size(),
          .object = part.region.object,
          .offsets = part.offsets.data(),
          .addresses = addresses.data(),
          .request_lanes = warp_.active,
          .contents = part.region.lane_stride == 0 ? part.region.data : nullptr};
}

void Request::prepare_store(Undefined undefined) {
  Object& object = *part.region.object;
  if (object.space != Space::global) return;
  warp_.grid->device.memory.prepare_write(object);
  undefined.lanes &= part.lanes;
  if (undefined.lanes == 0) return;
  report_undefined(warp_, instruction_, undefined, UndefinedUse::Kind::store, &object);
  if (object.is_host_accessible()) return;
  object.shadow.resize(object.size, defined_value);
  part.region.shadow = object.shadow.data();
}

void Request::load(Transfer& values) {
  LaneMask dropped = remaining_;
  while (next_part()) {
    if (warp_.grid->is_observed() && part.region.object->space != Space::parameter) {
      warp_.grid->raise(&Observer::memory_access, event());
    }
    fetch(warp_, instruction_, part, options_, values);
    dropped &= ~part.lanes;
  }
  for (const unsigned lane : EachLane{dropped}) {
    std::byte* value = &values.bytes[lane * options_.size()];
    std::memset(value, 0, options_.size());
    // The optimiser widens a load of three floats to four, so the part that is inside counts.
    const Region region = locate(warp_, addresses[lane]);
    const std::uint64_t offset = addresses[lane] - region.address;
    if (region.object == nullptr || region.object->freed || offset >= region.object->size) continue;
    std::memcpy(value, region.data + lane * region.lane_stride + offset,
                std::min<std::uint64_t>(options_.size(), region.object->size - offset));
  }
  if (options_.order != Order::weak) ++warp_.polls;
}

bool Request::changes_memory(const Transfer& values) const {
  for (const unsigned lane : EachLane{part.lanes}) {
    if (std::memcmp(part.region.data + part.index(lane), &values.bytes[lane * options_.size()],
                    options_.size()) != 0) {
      return true;
    }
  }
  return false;
}

void Request::store(const Transfer& values) {
  Grid& grid = *warp_.grid;
  const auto& undefined = values.undefined;
  while (next_part()) {
    prepare_store(undefined[0] | undefined[1] | undefined[2] | undefined[3]);
    if (grid.is_observed()) {
      MemoryAccess access = event();
      access.stored = values.bytes.data();
      access.stride = options_.size();
      grid.raise(&Observer::memory_access, access);
    }
    const Space space = part.region.object->space;
    if (grid.is_probing ? space == Space::global && changes_memory(values)
                        : space != Space::local) {
      ++grid.progress;
      warp_.polls = 0;
    }
    deposit(part, options_, values);
  }
}

void load_lanes(const Instruction& instruction, Lanes& lanes, Space space,
                const PerLane<std::uint64_t>& addresses, unsigned size, void* values) {
  Request request(warp_of(lanes), instruction, AccessKind::load,
                  {.space = space, .element_bytes = static_cast<std::uint8_t>(size)});
  request.aim(addresses);
  Transfer transfer{};
  request.load(transfer);
  std::memcpy(values, transfer.bytes.data(), size * warp_size);
}

void store_lanes(const Instruction& instruction, Lanes& lanes, Space space,
                 const PerLane<std::uint64_t>& addresses, unsigned size, const void* values) {
  Request request(warp_of(lanes), instruction, AccessKind::store,
                  {.space = space, .element_bytes = static_cast<std::uint8_t>(size)});
  request.aim(addresses);
  Transfer transfer;
  std::memcpy(transfer.bytes.data(), values, size * warp_size);
  if (Warp& warp = warp_of(lanes); warp.tracks_undefined) {
    // Such as an accumulator that was never filled.
    for (const Operand& source : std::span(instruction.sources, instruction.source_count)) {
      transfer.undefined[0] = transfer.undefined[0] | undefined_in(warp, instruction, source);
    }
  }
  request.store(transfer);
}

std::span<const std::byte> peek_memory(Lanes& lanes, std::uint64_t address, std::size_t size) {
  const Object* object = warp_of(lanes).grid->device.memory.find(address);
  if (object == nullptr || !object->holds(address, size)) return {};
  return {object->data + (address - object->address), size};
}

}  // namespace pmpp::simulator
