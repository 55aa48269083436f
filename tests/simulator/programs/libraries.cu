// CUB's and Thrust's device-wide algorithms, against the standard library's.
#include <thrust/device_vector.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_select.cuh>
#include <numeric>
#include <vector>

#include "expect.cuh"

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

/// Calls a CUB algorithm for the size of its scratch memory, and then to do the work.
template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  size_t bytes = 0;
  void* scratch = nullptr;
  algorithm(scratch, bytes);
  cudaMalloc(&scratch, bytes);
  algorithm(scratch, bytes);
  cudaFree(scratch);
}

int main() {
  constexpr int n = 50001;
  std::vector<int> values(n);
  unsigned state = 1;
  for (int& value : values) value = (state = state * 1664525 + 1013904223) >> 22;
  thrust::device_vector<int> input(values.begin(), values.end());
  thrust::device_vector<int> output(n);
  const int* in = input.data().get();
  std::vector<int> expected(n);

  const int sum = thrust::reduce(input.begin(), input.end());
  EXPECT(sum == std::accumulate(values.begin(), values.end(), 0));

  thrust::inclusive_scan(input.begin(), input.end(), output.begin());
  std::partial_sum(values.begin(), values.end(), expected.begin());
  EXPECT(on_host(output) == expected);

  Array<int> selected(n), count(1);
  with_scratch([&](void* scratch, size_t& bytes) {
    cub::DeviceSelect::If(scratch, bytes, in, selected.data, count.data, n, IsOdd());
  });
  const auto end = std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd());
  EXPECT(count[0] == end - expected.begin() && std::equal(expected.begin(), end, selected.data));

  Array<int> bins(16);
  with_scratch([&](void* scratch, size_t& bytes) {
    cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins.data, 17, 0, 1024, n);
  });
  EXPECT(for_all(16, [&](int bin) {
    return bins[bin] ==
           std::count_if(values.begin(), values.end(), [&](int x) { return x / 64 == bin; });
  }));

  thrust::sort(input.begin(), input.begin() + 30000);
  thrust::sort(input.begin() + 30000, input.end());
  thrust::merge(input.begin(), input.begin() + 30000, input.begin() + 30000, input.end(),
                output.begin());
  std::sort(values.begin(), values.end());
  EXPECT(on_host(output) == values);
  return passed();
}
