// Two streams write alternate elements and share a counter; an event orders what comes next.
#include "../corpus.cuh"

__global__ void fill(short* data, int parity, int* count) {
  data[2 * threadIdx.x + parity] = 2 * threadIdx.x + parity;
  atomicAdd(count, 1);
}

__global__ void add(short* data, const int* count) {
  data[threadIdx.x] += *count;
}

int main() {
  short* data = zeros<short>(128);
  int* count = zeros<int>(1);
  cudaStream_t streams[2];
  for (int s = 0; s < 2; ++s) {
    cudaStreamCreate(&streams[s]);
    fill<<<1, 64, 0, streams[s]>>>(data, s, count);
  }
  cudaEvent_t filled;
  cudaEventCreate(&filled);
  cudaEventRecord(filled, streams[0]);
  cudaStreamWaitEvent(streams[1], filled);
  add<<<1, 128, 0, streams[1]>>>(data, count);
  return verify(data, 128, [](int i) { return i + 128; });
}
