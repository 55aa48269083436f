// Whole kernels, whose counts are compared with Nsight Compute's and whose times calibrate the
// estimates. With no argument it launches each once, small, and prints its label; with `half`, at
// half that size. With `time` it prints a table of their times at a large size.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "linear.cuh"
#include "square.cuh"

struct Workload {
  const char* name;
  void (*kernel)(Data, int);
  int power;       // its work grows as this power of n
  int large_size;  // n when timed
  dim3 block;
  int span;              // the elements of each side that one block covers
  int fixed_blocks = 0;  // for a grid that does not grow

  int small_size() const { return power == 1 ? 1 << 15 : 128; }
  void launch(const Data& data, int n) const {
    const dim3 grid(fixed_blocks != 0 ? fixed_blocks : n / span, power == 1 ? 1 : n / span);
    kernel<<<grid, block>>>(data, n);
  }
};

constexpr int most = 1 << 26;
const dim3 square_16(16, 16), square_32(32, 32);
const Workload workloads[] = {
    {"triad", triad, 1, most, 256, 256},
    {"triad-small", triad, 1, 1 << 20, 256, 256},
    {"triad-warp-blocks", triad, 1, most / 4, 32, 32},
    {"copy-shifted", copy_shifted, 1, most, 256, 256},
    {"copy-vectors", copy_vectors, 1, most, 256, 1024},
    {"copy-bytes", copy_bytes, 1, most, 256, 256},
    {"copy-one-block", copy_looping, 1, most / 16, 256, 1, 1},
    {"copy-32-blocks", copy_looping, 1, most / 4, 256, 1, 32},
    {"copy-chunks", copy_chunks, 1, most, 256, 4096},
    {"gather", gather, 1, most / 4, 256, 256},
    {"ragged-rows", ragged_rows, 1, most, 256, 4096},
    {"polynomial", polynomial<float>, 1, most / 4, 256, 256},
    {"polynomial-double", polynomial<double>, 1, most / 4, 256, 256},
    {"inverse-roots", inverse_roots, 1, most / 4, 256, 256},
    {"library-maths", library_maths, 1, most / 4, 256, 256},
    {"diverging", diverging, 1, most / 4, 256, 256},
    {"sum-atomically", sum_atomically, 1, most / 16, 256, 256},
    {"append", append, 1, most / 4, 256, 256},
    {"count-8-in-global", count_in_global<8>, 1, most / 4, 256, 256},
    {"count-256-in-global", count_in_global<256>, 1, most / 4, 256, 256},
    {"count-16384-in-global", count_in_global<16384>, 1, most / 4, 256, 256},
    {"count-2-in-shared", count_in_shared<2>, 1, most, 256, 4096},
    {"count-256-in-shared", count_in_shared<256>, 1, most, 256, 4096},
    {"sum-neighbours", sum_in_shared<neighbours>, 1, most, 256, 256},
    {"sum-packed", sum_in_shared<packed>, 1, most, 256, 256},
    {"sum-halves", sum_in_shared<halves>, 1, most, 256, 256},
    {"sum-by-shuffles", sum_by_shuffles, 1, most, 256, 1024},
    {"scan-blocks", scan_blocks, 1, most, 256, 256},
    {"sort-blocks", sort_blocks, 1, most / 4, 256, 512},
    {"flip-directly", flip_directly, 2, 8192, square_32, 32},
    {"flip-in-tiles", flip_in_tiles<0>, 2, 8192, square_32, 32},
    {"flip-in-padded-tiles", flip_in_tiles<1>, 2, 8192, square_32, 32},
    {"filter-directly", filter_directly, 2, 4096, square_16, 16},
    {"filter-in-tiles", filter_in_tiles, 2, 4096, square_16, 16},
    {"multiply-directly", multiply_directly<false>, 3, 2048, square_16, 16},
    {"multiply-swapped", multiply_directly<true>, 3, 2048, square_16, 16},
    {"multiply-in-16-tiles", multiply_in_tiles<16, 0>, 3, 2048, square_16, 16},
    {"multiply-in-32-tiles", multiply_in_tiles<32, 0>, 3, 2048, square_32, 32},
    {"multiply-in-padded-tiles", multiply_in_tiles<32, 1>, 3, 2048, square_32, 32},
    {"multiply-asynchronously", multiply_in_tiles<16, 0, true>, 3, 2048, square_16, 16},
    {"multiply-in-registers", multiply_in_registers, 3, 2048, square_16, 64},
};

template <class T>
T* upload(const std::vector<T>& values) {
  T* copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

Data make_data(int n) {
  std::vector<unsigned> keys(n);
  std::vector<float> values(n);
  unsigned long long state = 1;
  for (int i = 0; i < n; ++i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    keys[i] = state >> 32;
    values[i] = (keys[i] >> 8) * 0x1p-24F;
  }
  return {upload(values), upload(values), upload(keys), upload(values), upload(keys)};
}

/// The median of seven calls, each after `prepare`.
double seconds_of(const std::function<void()>& prepare, const std::function<void()>& call) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float milliseconds[7];
  for (float& time : milliseconds) {
    prepare();
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    call();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }
  std::sort(milliseconds, milliseconds + 7);
  return milliseconds[3] * 1e-3;
}

void time_overheads(const Data& data) {
  constexpr size_t bytes = most * sizeof(float);
  const auto show = [](const char* name, size_t size, const std::function<void()>& call) {
    std::printf("%s,0,0,%zu,%.4g\n", name, size, seconds_of([] {}, call));
  };
  for (const int launches : {1, 1000}) {
    show("empty-launches", launches, [&] {
      for (int i = 0; i < launches; ++i) triad<<<1, 32>>>(data, 0);
    });
  }
  std::vector<char> pageable(bytes);
  void* pinned;
  cudaMallocHost(&pinned, bytes);
  const auto copy = [](void* to, const void* from) {
    return [=] { cudaMemcpy(to, from, bytes, cudaMemcpyDefault); };
  };
  show("pageable-in", bytes, copy(data.out, pageable.data()));
  show("pageable-out", bytes, copy(pageable.data(), data.out));
  show("pinned-in", bytes, copy(data.out, pinned));
  show("pinned-out", bytes, copy(pinned, data.out));
}

int main(int count, char** arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  const bool timed = mode == "time";
  const Data data = make_data(timed ? most : 1 << 15);
  void* flushed = nullptr;
  if (timed) {
    cudaMalloc(&flushed, most * sizeof(float));
    std::puts("label,power,small,large,seconds");
  }
  const auto prepare = [&] {
    cudaMemset(data.bins, 0, sizeof(unsigned));
    if (timed) cudaMemset(flushed, 0, most * sizeof(float));
  };
  for (const Workload& workload : workloads) {
    if (timed) {
      const double time = seconds_of(prepare, [&] { workload.launch(data, workload.large_size); });
      std::printf("%s,%d,%d,%d,%.4g\n", workload.name, workload.power, workload.small_size(),
                  workload.large_size, time);
    } else {
      prepare();
      workload.launch(data, workload.small_size() / (mode == "half" ? 2 : 1));
      std::puts(workload.name);
    }
  }
  if (timed) time_overheads(data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
