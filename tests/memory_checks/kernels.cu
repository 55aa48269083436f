// Each runs as one block of 32 threads, with arguments of 32 elements.
// The tests find a line by its comment.
extern "C" {

__global__ void overwrite(int* in, int* out) {
  in[threadIdx.x] = max(in[threadIdx.x], 0);
  out[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x >= 5) in[threadIdx.x] += 1;  // overwrite
}

__global__ void update(int* in, int* out) {
  out[threadIdx.x] = atomicAdd(&in[7], 1);  // update
}

__global__ void borrow(int* in, int* out) {
  atomicAdd(&in[3], 1);
  __syncthreads();
  out[threadIdx.x] = in[3];
  __syncthreads();
  atomicSub(&in[3], 1);
}

__global__ void accumulate(const int* in, int* out) {
  out[threadIdx.x] += in[threadIdx.x];  // accumulate
}

__global__ void fill_half(const int* in, int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = in[threadIdx.x];
}

__global__ void local_arrays(const int* in, int* out) {
  int first[3], second[2][2];
  for (int k = 0; k < 3; ++k) first[k] = in[k];
  for (int k = 0; k < 4; ++k) second[k / 2][k % 2] = in[k];
  out[threadIdx.x] = first[in[2]] + second[1][in[1]];
}

__global__ void overrun_tile(const int* in, int* out) {
  __shared__ int2 tile[4][8];
  int copy[2] = {in[0], in[1]};
  tile[threadIdx.x / 8][threadIdx.x % 8].y = copy[threadIdx.x % 2];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 8 + 1][3].y;  // overrun_tile
}
}
