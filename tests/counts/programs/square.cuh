// Kernels over n x n matrices, where n is a multiple of 64.
#pragma once

#include <cuda_pipeline.h>

#include "linear.cuh"

__constant__ float weights[25];

__device__ inline int column_number() {
  return thread_number();
}
__device__ inline int row_number() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

__global__ void flip_directly(Data data, int n) {
  data.out[column_number() * n + row_number()] = data.a[row_number() * n + column_number()];
}

template <int padding>
__global__ void flip_in_tiles(Data data, int n) {
  __shared__ float tile[32][32 + padding];
  tile[threadIdx.y][threadIdx.x] = data.a[row_number() * n + column_number()];
  __syncthreads();
  data.out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] =
      tile[threadIdx.x][threadIdx.y];
}

__global__ void filter_directly(Data data, int n) {
  float sum = 0;
  for (int tap = 0; tap < 25; ++tap) {
    const int row = row_number() + tap / 5 - 2, column = column_number() + tap % 5 - 2;
    if (row >= 0 && row < n && column >= 0 && column < n) {
      sum += weights[tap] * data.a[row * n + column];
    }
  }
  data.out[row_number() * n + column_number()] = sum;
}

__global__ void filter_in_tiles(Data data, int n) {
  __shared__ float tile[20][20];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 400; i += 256) {
    const int row = blockIdx.y * 16 + i / 20 - 2, column = blockIdx.x * 16 + i % 20 - 2;
    const bool inside = row >= 0 && row < n && column >= 0 && column < n;
    tile[i / 20][i % 20] = inside ? data.a[row * n + column] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int tap = 0; tap < 25; ++tap) {
    sum += weights[tap] * tile[threadIdx.y + tap / 5][threadIdx.x + tap % 5];
  }
  data.out[row_number() * n + column_number()] = sum;
}

template <bool swapped>
__global__ void multiply_directly(Data data, int n) {
  const int row = swapped ? column_number() : row_number();
  const int column = swapped ? row_number() : column_number();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += data.a[row * n + k] * data.b[k * n + column];
  data.out[row * n + column] = sum;
}

template <int width, int padding, bool asynchronous = false>
__global__ void multiply_in_tiles(Data data, int n) {
  __shared__ float left[width][width + padding], right[width][width + padding];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += width) {
    const float* from_a = &data.a[row_number() * n + first + x];
    const float* from_b = &data.b[(first + y) * n + column_number()];
    if (asynchronous) {
      __pipeline_memcpy_async(&left[y][x], from_a, sizeof(float));
      __pipeline_memcpy_async(&right[y][x], from_b, sizeof(float));
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
      left[y][x] = *from_a;
      right[y][x] = *from_b;
    }
    __syncthreads();
    for (int k = 0; k < width; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  data.out[row_number() * n + column_number()] = sum;
}

/// A block of 16 x 16 threads gives 64 x 64 results.
__global__ void multiply_in_registers(Data data, int n) {
  __shared__ float left[16][64], right[16][64];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * 64, side = blockIdx.x * 64;
  float sums[4][4] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = 0; i < 64; i += 16) {
      left[x][y + i] = data.a[(top + y + i) * n + first + x];
      right[y][x + i] = data.b[(first + y) * n + side + x + i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) sums[i][j] += left[k][4 * y + i] * right[k][4 * x + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i) {
    data.out[(top + 4 * y + i / 4) * n + side + 4 * x + i % 4] = sums[i / 4][i % 4];
  }
}
