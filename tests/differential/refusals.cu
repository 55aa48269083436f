// Instructions that the simulator must not guess at. The argument picks one.
#include <mma.h>

#include <cstdio>
#include <cstdlib>

using namespace nvcuda::wmma;

__global__ void attempt(int which, cudaTextureObject_t texture, float* out) {
  unsigned word = threadIdx.x;
  fragment<accumulator, 16, 16, 16, float> sum;
  if (which == 0) asm("vadd4.u32.u32.u32 %0.b10, %0.b0123, %0, %0;" : "+r"(word));
  if (which == 1) asm("vmad.u32.u32.u32 %0, %0, %0, %0;" : "+r"(word));
  if (which == 2) out[1] = tex3D<float>(texture, 0, 0, 0);
  if (which == 3)
    asm("mma.sync.aligned.m8n8k32.row.col.s32.u4.u4.s32 {%0, %1}, {%0}, {%0}, {%0, %1};"
        : "+r"(word), "+r"(which));
  if (which == 4 && threadIdx.x < 16) load_matrix_sync(sum, out, 16, mem_row_major);
  if (which == 5) out[1] = tex2D<float>(texture, 0, 0);
  out[threadIdx.x] = word;
}

__global__ void forget_to_fill(const half* in, float* out) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out, sum, 16, mem_row_major);
}

int main(int, char** argv) {
  const int which = atoi(argv[1]);
  float results[256];
  float* out = nullptr;
  cudaMalloc(&out, 2 * sizeof results);
  cudaMemset(out, 0, 2 * sizeof results);
  if (which == 6) {
    forget_to_fill<<<1, 32>>>(reinterpret_cast<half*>(out + 256), out);
  } else {
    attempt<<<1, 32>>>(which, 0, out);
  }
  puts(cudaGetErrorName(cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost)));
  cudaFree(out);
}
