#include <vector>

constexpr int STRETCH = 100;

// With no output it counts, and with one it stores from the thread's start on.
__global__ void walk(const int* input, int* output, int* table, int n, int threshold) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread * STRETCH >= n) return;
  int place = output == nullptr ? 0 : table[thread];
  for (int i = thread * STRETCH; i < min(n, (thread + 1) * STRETCH); ++i) {
    if (input[i] <= threshold) continue;
    if (output != nullptr) output[place] = input[i];
    ++place;
  }
  table[thread] = place;
}

extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  std::vector<int> starts((n + STRETCH - 1) / STRETCH);
  const size_t bytes = starts.size() * sizeof(int);
  const int blocks = (starts.size() + 63) / 64;
  int* table = nullptr;
  cudaMalloc(&table, bytes);
  walk<<<blocks, 64>>>(input, nullptr, table, n, threshold);
  cudaMemcpy(starts.data(), table, bytes, cudaMemcpyDeviceToHost);
  int total = 0;
  for (int& start : starts) {
    total += start;
    start = total - start;
  }
  cudaMemcpy(table, starts.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(count, &total, sizeof total, cudaMemcpyHostToDevice);
  walk<<<blocks, 64>>>(input, output, table, n, threshold);
  cudaFree(table);
}
