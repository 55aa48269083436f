// Times the simulator on one core. usage: simulator-bench KERNELS.ptx
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>

#include "grader/simulator/observers/observers.hpp"
#include "grader/support/files.hpp"

namespace pmpp::simulator {
namespace {

constexpr int repeats = 5;

/// A kernel that takes arrays of ones, an output, and `n`, which its first output must then equal.
struct Workload {
  const char* kernel;
  int n;
  unsigned inputs;
  std::size_t input_elements;
  std::size_t output_elements;
  Index3 grid;
  Index3 block;
};

Workload matmul(unsigned n) {
  const std::size_t elements = std::size_t{n} * n;
  return {"tiled_matmul", static_cast<int>(n), 2,          elements,
          elements,       {n / 16, n / 16, 1}, {16, 16, 1}};
}

Workload reduction(unsigned n) {
  return {"reduction", static_cast<int>(n), 1, n, 1, {n / 256, 1, 1}, {256, 1, 1}};
}

struct Timing {
  double seconds = 0;
  std::uint64_t instructions = 0;
};

Timing time_once(const std::string& ptx, const Workload& work, bool examine) {
  Device device;
  device.begin({.student_folders = {"/"}, .examine = examine});
  add_observers(device);
  device.load(ptx);
  Launch launch{device.find_kernel(work.kernel), work.grid, work.block};
  if (launch.kernel == nullptr) throw std::runtime_error("the PTX is not that of kernels.cu");
  const auto pass = [&](auto value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    for (const std::byte byte : bytes) launch.parameters.push_back(byte);
  };
  Object* array = nullptr;
  for (unsigned i = 0; i <= work.inputs; ++i) {
    const bool is_input = i < work.inputs;
    const std::size_t count = is_input ? work.input_elements : work.output_elements;
    array = device.memory().allocate(count * sizeof(float), ObjectKind::argument);
    if (array == nullptr) throw std::runtime_error("out of memory");
    std::fill_n(reinterpret_cast<float*>(array->data), count, is_input ? 1.0F : 0.0F);
    pass(array->address);
  }
  pass(work.n);

  const std::clock_t start = std::clock();
  const Outcome outcome = device.launch(launch);
  device.finish();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (outcome != Outcome::finished || has_error(device.report().findings) ||
      *reinterpret_cast<float*>(array->data) != static_cast<float>(work.n)) {
    throw std::runtime_error("the kernel's result is wrong");
  }
  return {seconds, device.report().instructions};
}

void measure(const std::string& ptx, const Workload& work, bool examine) {
  Timing best = time_once(ptx, work, examine);
  for (int i = 1; i < repeats; ++i) {
    best.seconds = std::min(best.seconds, time_once(ptx, work, examine).seconds);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:13} {:9} {:7} {:9.1f} {:12} {:8.1f} {:8}\n", work.kernel, work.n,
             examine ? "on" : "off", best.seconds * 1e3, best.instructions,
             best.seconds * 1e9 / static_cast<double>(best.instructions), usage.ru_maxrss / 1024);
}

}  // namespace
}  // namespace pmpp::simulator

int main(int argc, char** argv) try {
  using namespace pmpp::simulator;
  if (argc != 2) throw std::runtime_error("usage: simulator-bench KERNELS.ptx");
  const std::string ptx = pmpp::read_file(argv[1]);
  fmt::print("{} code; CPU time, the least of {} runs\n", use_avx2() ? "AVX2" : "Portable",
             repeats);
  fmt::print("kernel                n checks         ms instructions  ns each  peak MB\n");
  for (const Workload& work : {matmul(256), matmul(560), reduction(1 << 20), reduction(10 << 20)}) {
    measure(ptx, work, false);
  }
  for (const Workload& work : {matmul(256), reduction(1 << 20)}) measure(ptx, work, true);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
