#include "grader/worker/child/support_kernels.hpp"

#include <algorithm>

#include "grader/support/error.hpp"
#include "grader/worker/child/cuda.hpp"
#include "grader/worker/child/timer.hpp"

namespace pmpp::worker::support {
namespace {

Library kernels;
Gpu device;

template <class... Arguments>
void run(const char* name, Arguments... arguments) {
  cuda::check(kernels.function<int(Arguments...)>(name)(arguments...));
}

template <class... Arguments>
std::optional<std::uint64_t> search(const char* name, Arguments... arguments) {
  unsigned long long offset = 0;
  run(name, arguments..., &offset);
  if (offset == ~0ULL) return std::nullopt;
  return offset;
}

// A ceiling is the best that was ever seen. The first runs also bring the clocks up.
template <class Work>
double best_seconds(Work work) {
  Timer timer;
  double best = 1e9;
  for (int repeat = 0; repeat < 10; ++repeat) {
    timer.start();
    work();
    best = std::min(best, timer.stop(false));
  }
  return best;
}

}  // namespace

void load(const std::string& path, const Gpu& gpu) {
  kernels = Library(path, false);
  device = gpu;
  prove_gpu();
}

void prove_gpu() {
  constexpr int blocks = 7;
  constexpr int threads = 96;
  unsigned long long sum = 0;
  run("pmpp_add_indices", blocks, threads, &sum);
  if (sum != blocks * threads * (blocks * threads - 1) / 2) {
    throw Error("a known-good kernel gave a wrong answer");
  }
}

std::optional<std::uint64_t> find_difference(const void* a, const void* b, std::size_t bytes) {
  return search("pmpp_find_difference", a, b, bytes);
}

std::optional<std::uint64_t> find_four_bytes_of(unsigned char value, const void* data,
                                                std::size_t bytes) {
  return search("pmpp_find_word", data, bytes / 4, value * 0x01010101U);
}

void flush_cache() {
  const std::size_t bytes = 2 * device.l2_bytes + 16;
  static const cuda::Memory filler(bytes, cuda::Place::device);
  // Lines marked as persisting would outlast any traffic. GPUs before Ampere refuse the call.
  cuda::call("cudaCtxResetPersistingL2Cache");
  cuda::call("cudaGetLastError");
  run("pmpp_read_all", filler.data(), bytes);
}

Ceilings measure_ceilings() {
  const std::size_t bytes = std::min<std::size_t>(std::size_t{512} << 20, device.free_bytes / 8);
  const cuda::Memory source(bytes, cuda::Place::device);
  const cuda::Memory destination(bytes, cuda::Place::device);
  source.fill(0, bytes, 0x5A);
  const double copy_seconds =
      best_seconds([&] { cuda::copy(destination.data(), source.data(), bytes); });

  double flops = 0;
  const double arithmetic_seconds =
      best_seconds([&] { run("pmpp_multiply_add", device.multiprocessors * 32, &flops); });
  return {2 * bytes / copy_seconds, flops / arithmetic_seconds};
}

}  // namespace pmpp::worker::support
