// Kernels over n elements, each limited by a different part of the GPU.
#pragma once

constexpr int block_size = 256;

/// Random floats in [0, 1), random keys, and room for results.
struct Data {
  const float* __restrict__ a;
  const float* __restrict__ b;
  const unsigned* __restrict__ keys;
  float* __restrict__ out;
  unsigned* __restrict__ bins;
};

__device__ inline int thread_number() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void triad(Data data, int n) {
  const int i = thread_number();
  if (i < n) data.out[i] = data.a[i] + 3 * data.b[i];
}

__global__ void copy_shifted(Data data, int n) {
  const int i = thread_number();
  if (i + 3 < n) data.out[i + 1] = data.a[i + 3];
}

__global__ void copy_vectors(Data data, int) {
  const int i = thread_number();
  reinterpret_cast<float4*>(data.out)[i] = reinterpret_cast<const float4*>(data.a)[i];
}

__global__ void copy_bytes(Data data, int) {
  const int i = thread_number();
  reinterpret_cast<char*>(data.out)[i] = reinterpret_cast<const char*>(data.keys)[i] + 1;
}

__global__ void copy_looping(Data data, int n) {
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) data.out[i] = data.a[i];
}

__global__ void copy_chunks(Data data, int) {
  const int first = thread_number() * 16;
  for (int i = first; i < first + 16; ++i) data.out[i] = data.a[i];
}

__global__ void gather(Data data, int n) {
  const int i = thread_number();
  data.out[i] = data.a[data.keys[i] & (n - 1)];
}

__global__ void ragged_rows(Data data, int) {
  const int row = thread_number();
  const int length = data.keys[row] % 17;
  float sum = 0;
  for (int i = 0; i < length; ++i) sum += data.a[row * 16 + i] * data.b[row + i];
  data.out[row] = sum;
}

template <class Real>
__global__ void polynomial(Data data, int) {
  const int i = thread_number();
  const Real x = data.a[i];
  Real even = 1, odd = 2;
  for (int term = 0; term < 128; ++term) {
    even = even * x + Real(0.25);
    odd = odd * x + Real(0.5);
  }
  data.out[i] = even + odd;
}

__global__ void inverse_roots(Data data, int) {
  const int i = thread_number();
  const float x = data.a[i];
  float sum = 0;
  for (int term = 1; term <= 64; ++term) sum += rsqrtf(x + term);
  data.out[i] = sum;
}

__global__ void library_maths(Data data, int) {
  const int i = thread_number();
  float x = data.a[i];
  for (int step = 0; step < 4; ++step) x = expf(-x) / sqrtf(1 + logf(2 + x));
  data.out[i] = x;
}

__global__ void diverging(Data data, int) {
  const int i = thread_number();
  unsigned state = data.keys[i];
  for (int steps = state % 64; steps > 0; --steps) state = (state ^ state >> 7) * 2654435761U;
  data.bins[i] = state;
}

__global__ void sum_atomically(Data data, int) {
  atomicAdd(data.out, data.a[thread_number()]);
}

__global__ void append(Data data, int) {
  const float value = data.a[thread_number()];
  if (value < 0.5F) data.out[atomicAdd(data.bins, 1)] = value;
}

template <unsigned bins>
__global__ void count_in_global(Data data, int) {
  atomicAdd(&data.bins[data.keys[thread_number()] % bins], 1);
}

template <unsigned bins>
__global__ void count_in_shared(Data data, int) {
  __shared__ unsigned counts[bins];
  if (threadIdx.x < bins) counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 16; ++i) {
    atomicAdd(&counts[data.keys[(blockIdx.x * 16 + i) * block_size + threadIdx.x] % bins], 1);
  }
  __syncthreads();
  if (threadIdx.x < bins) atomicAdd(&data.bins[threadIdx.x], counts[threadIdx.x]);
}

enum Tree { neighbours, packed, halves };

template <Tree tree>
__global__ void sum_in_shared(Data data, int) {
  __shared__ float part[block_size];
  const unsigned me = threadIdx.x;
  part[me] = data.a[thread_number()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned half = blockDim.x / 2 / step;
    if (tree == neighbours && me % (2 * step) == 0) part[me] += part[me + step];
    if (tree == packed && me < half) part[2 * step * me] += part[2 * step * me + step];
    if (tree == halves && me < half) part[me] += part[me + half];
  }
  if (me == 0) data.out[blockIdx.x] = part[0];
}

__global__ void sum_by_shuffles(Data data, int) {
  float sum = 0;
  for (int i = 0; i < 4; ++i) sum += data.a[(blockIdx.x * 4 + i) * block_size + threadIdx.x];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(data.out, sum);
}

__global__ void scan_blocks(Data data, int) {
  __shared__ float part[block_size];
  float sum = data.a[thread_number()];
  for (unsigned step = 1; step < block_size; step *= 2) {
    part[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x >= step) sum += part[threadIdx.x - step];
    __syncthreads();
  }
  data.out[thread_number()] = sum;
}

__global__ void sort_blocks(Data data, int) {
  __shared__ unsigned keys[2 * block_size];
  const int first = blockIdx.x * 2 * block_size;
  for (int i = threadIdx.x; i < 2 * block_size; i += block_size) keys[i] = data.keys[first + i];
  for (unsigned run = 2; run <= 2 * block_size; run *= 2) {
    for (unsigned step = run / 2; step > 0; step /= 2) {
      __syncthreads();
      const unsigned low = 2 * threadIdx.x - (threadIdx.x & (step - 1));
      const unsigned x = keys[low], y = keys[low + step];
      if ((x > y) == ((low & run) == 0)) keys[low] = y, keys[low + step] = x;
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 2 * block_size; i += block_size) data.bins[first + i] = keys[i];
}
