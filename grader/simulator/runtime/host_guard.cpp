#include "grader/simulator/runtime/host_guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

namespace pmpp::simulator {
namespace {

// Every runtime call changes the protection of each, so older uses are let go.
constexpr std::size_t most_uses = 32;
constexpr int unprotected = PROT_READ | PROT_WRITE;

std::uint64_t page_size() {
  return getpagesize();
}

std::uint64_t page_of(std::uint64_t address) {
  return address & ~(page_size() - 1);
}

struct Pages {
  std::uint64_t first;
  std::uint64_t end;

  [[nodiscard]] bool hold(std::uint64_t address) const { return first <= address && address < end; }
  void protect(int access) const {
    if (first < end) mprotect(reinterpret_cast<void*>(first), end - first, access);
  }
};

// A system call fails on a protected page instead of faulting, so pages that a use shares with the
// rest of a large buffer stay open. Registered memory shares pages with anything at all.
Pages pages_of(const PendingUse& use) {
  const Object& object = *use.object;
  const bool owns_pages = object.kind != ObjectKind::registered;
  const bool is_small = object.size <= page_size();
  const std::uint64_t outward = page_size() - 1;
  const bool takes_first = owns_pages && (is_small || use.first == 0);
  const bool takes_last = owns_pages && (is_small || use.end == object.size);
  return {page_of(object.address + use.first + (takes_first ? 0 : outward)),
          page_of(object.address + use.end + (takes_last ? outward : 0))};
}

bool covers(const PendingUse& use, std::uint64_t address) {
  const std::uint64_t offset = address - use.object->address;
  return use.first <= offset && offset < use.end && (use.bytes.empty() || use.bytes[offset]);
}

}  // namespace

class HostGuard::KernelUses : public Observer {
 public:
  explicit KernelUses(HostGuard& guard) : guard_(guard) {}

  void memory_access(const MemoryAccess& access) override {
    if (!access.object->is_host_accessible()) return;
    // With these a kernel can tell the host that it is done, in place of a runtime call.
    guard_.kernel_signals_host_ |=
        access.order == Order::volatile_ || access.scope == Scope::system;
    PendingUse& use = use_of(*access.object, access.kind != AccessKind::load);
    for (LaneMask lanes = access.site.lanes; lanes != 0; lanes &= lanes - 1) {
      const std::uint64_t offset = access.offsets[std::countr_zero(lanes)];
      use.first = std::min(use.first, offset);
      use.end = std::max(use.end, offset + access.size);
      for (std::uint32_t i = 0; i < access.size; ++i) use.bytes[offset + i] = true;
    }
  }

  void fence(const Fence& fence) override {
    guard_.kernel_signals_host_ |= fence.scope == Scope::system;
  }

 private:
  PendingUse& use_of(const Object& object, bool writes) {
    for (PendingUse& use : guard_.kernel_uses_) {
      if (use.object == &object && use.writes == writes) return use;
    }
    guard_.kernel_uses_.push_back(
        {&object, writes, object.size, 0, std::vector<bool>(object.size)});
    return guard_.kernel_uses_.back();
  }

  HostGuard& guard_;
};

std::unique_ptr<Observer> HostGuard::make_observer() {
  return std::make_unique<KernelUses>(*this);
}

void HostGuard::add(PendingUse use) {
  if (uses_.size() == most_uses) uses_.pop_front();
  uses_.push_back(std::move(use));
}

bool HostGuard::add_kernel_uses(const Launch& launch, const SourceLine& where) {
  const bool wrote = std::ranges::any_of(kernel_uses_, &PendingUse::writes);
  for (PendingUse& use : kernel_uses_) {
    use.order = launch.order;
    use.operation = launch.kernel->name;
    use.where = where;
    if (!kernel_signals_host_) add(std::move(use));
  }
  kernel_uses_.clear();
  kernel_signals_host_ = false;
  return wrote;
}

void HostGuard::raise(const Moment& host) {
  std::erase_if(
      uses_, [&](const PendingUse& use) { return use.object->freed || host.follows(use.order); });
  readable_pages_.clear();
  for (const bool writes : {false, true}) {
    for (const PendingUse& use : uses_) {
      if (use.writes == writes) pages_of(use).protect(writes ? PROT_NONE : PROT_READ);
    }
  }
}

void HostGuard::lower() {
  for (const PendingUse& use : uses_) pages_of(use).protect(unprotected);
}

// A fault does not say whether the host read or wrote. So an unreadable page is first made
// readable: if it faults again, the host is writing.
bool HostGuard::handle_fault(std::uint64_t address, std::optional<PendingUse>& broken) {
  const Pages page{page_of(address), page_of(address) + page_size()};
  const auto holds = [&](const PendingUse& use) { return pages_of(use).hold(address); };
  if (std::ranges::none_of(uses_, holds)) return false;
  const bool may_be_read =
      std::ranges::any_of(uses_, [&](const PendingUse& use) { return use.writes && holds(use); }) &&
      readable_pages_.insert(page.first).second;

  const auto clash = std::find_if(uses_.rbegin(), uses_.rend(), [&](const PendingUse& use) {
    return covers(use, address) && (use.writes || !may_be_read);
  });
  if (clash == uses_.rend()) {
    page.protect(may_be_read ? PROT_READ : unprotected);
    return true;
  }
  broken = *clash;
  lower();
  uses_.clear();  // one missing wait explains them all
  return true;
}

}  // namespace pmpp::simulator
