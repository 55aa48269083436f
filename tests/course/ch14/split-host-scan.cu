#include <vector>

constexpr int STRETCH = 50;

// With no output it counts each digit, and with one it stores from each digit's start on.
__global__ void walk(const unsigned* input, unsigned* output, int* table, int n, int bit,
                     int rows) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= rows) return;
  for (unsigned digit = 0; digit < 2; ++digit) {
    int place = output == nullptr ? 0 : table[digit * rows + thread];
    for (int i = thread * STRETCH; i < min(n, (thread + 1) * STRETCH); ++i) {
      if ((input[i] >> bit & 1) != digit) continue;
      if (output != nullptr) output[place] = input[i];
      ++place;
    }
    table[digit * rows + thread] = place;
  }
}

extern "C" void solve(const unsigned* input, unsigned* output, int n, int bit) {
  const int rows = (n + STRETCH - 1) / STRETCH;
  std::vector<int> starts(2 * rows);
  const size_t bytes = starts.size() * sizeof(int);
  int* table = nullptr;
  cudaMalloc(&table, bytes);
  walk<<<(rows + 63) / 64, 64>>>(input, nullptr, table, n, bit, rows);
  cudaMemcpy(starts.data(), table, bytes, cudaMemcpyDeviceToHost);
  int total = 0;
  for (int& start : starts) {
    total += start;
    start = total - start;
  }
  cudaMemcpy(table, starts.data(), bytes, cudaMemcpyHostToDevice);
  walk<<<(rows + 63) / 64, 64>>>(input, output, table, n, bit, rows);
  cudaFree(table);
}
