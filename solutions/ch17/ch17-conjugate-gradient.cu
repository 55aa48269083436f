// Conjugate gradient, with three fused kernels in each step.

constexpr int THREADS = 256;
constexpr int MAX_STEPS = 200;
constexpr float TOLERANCE = 1e-5f;

// Adds the values of all the block's threads to *total. Every thread of the block must call it,
// and only once in a kernel.
__device__ void add_to_total(float* total, float value) {
  __shared__ float warp_sums[THREADS / 32];
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < THREADS / 32; ++warp) value += warp_sums[warp];
    atomicAdd(total, value);
  }
}

// x = 0, r = p = b, and *rr += r . r
__global__ void start(const float* b, float* x, float* r, float* p, float* rr, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float element = i < n ? b[i] : 0.0f;
  if (i < n) {
    x[i] = 0.0f;
    r[i] = p[i] = element;
  }
  add_to_total(rr, element * element);
}

// q = A p, and *pq += p . q
__global__ void multiply(const int* row_starts, const int* columns, const float* values,
                         const float* p, float* q, float* pq, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float term = 0.0f;
  if (row < n) {
    float sum = 0.0f;
    for (int i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * p[columns[i]];
    term = p[row] * sum;
    q[row] = sum;
  }
  add_to_total(pq, term);
}

// Moves x along p, updates r to match, and adds the new r . r to *next_rr.
__global__ void advance(const float* p, const float* q, float* x, float* r, float rr,
                        const float* pq, float* next_rr, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float rest = 0.0f;
  if (i < n) {
    // p . q is read where it lies, which saves the host a trip.
    float alpha = rr / *pq;
    x[i] += alpha * p[i];
    rest = r[i] - alpha * q[i];
    r[i] = rest;
  }
  add_to_total(next_rr, rest * rest);
}

__global__ void turn(const float* r, float* p, float beta, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = r[i] + beta * p[i];
}

float fetch(const float* on_device) {
  float value;
  cudaMemcpy(&value, on_device, sizeof(float), cudaMemcpyDeviceToHost);
  return value;
}

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* b, float* x, int n, int nonzeros) {
  float *r, *p, *q, *dots;
  cudaMalloc(&r, n * sizeof(float));
  cudaMalloc(&p, n * sizeof(float));
  cudaMalloc(&q, n * sizeof(float));
  cudaMalloc(&dots, 2 * sizeof(float));
  float* d_rr = dots;
  float* d_pq = dots + 1;
  int blocks = (n + THREADS - 1) / THREADS;

  cudaMemsetAsync(d_rr, 0, sizeof(float));
  start<<<blocks, THREADS>>>(b, x, r, p, d_rr, n);
  float rr = fetch(d_rr);

  // rr is a squared length, so the tolerance is squared too.
  float goal = TOLERANCE * TOLERANCE * rr;
  for (int step = 0; step < MAX_STEPS && rr > goal; ++step) {
    cudaMemsetAsync(dots, 0, 2 * sizeof(float));
    multiply<<<blocks, THREADS>>>(row_starts, columns, values, p, q, d_pq, n);
    advance<<<blocks, THREADS>>>(p, q, x, r, rr, d_pq, d_rr, n);
    float next_rr = fetch(d_rr);
    turn<<<blocks, THREADS>>>(r, p, next_rr / rr, n);
    rr = next_rr;
  }

  cudaFree(r);
  cudaFree(p);
  cudaFree(q);
  cudaFree(dots);
}
