// One stream for each kind of work, joined by events, and the sum taken from its smallest term up.
__global__ void add_powers(const float* growth, float* balance, int n, int days) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float power = 1, sum = 0;
    for (int day = 0; day < days; ++day, power *= growth[i]) sum += power;
    balance[i] = sum;
  }
}

extern "C" void solve(const float* growth, float* balance, int n, int days) {
  cudaStream_t in, work, out;
  for (cudaStream_t* stream : {&in, &work, &out}) {
    cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  }
  cudaEvent_t ready;
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
  float* data;
  cudaMalloc(&data, 2 * sizeof(float) * n);
  for (int first = 0, count; first < n; first += count) {
    count = min(n - first, n / 4 + 1);
    cudaMemcpyAsync(data + first, growth + first, count * sizeof(float), cudaMemcpyDefault, in);
    cudaEventRecord(ready, in);
    cudaStreamWaitEvent(work, ready);
    add_powers<<<count / 512 + 1, 128, 0, work>>>(data + first, data + n + first, count, days);
    cudaEventRecord(ready, work);
    cudaStreamWaitEvent(out, ready);
    cudaMemcpyAsync(balance + first, data + n + first, count * sizeof(float), cudaMemcpyDefault,
                    out);
  }
  cudaStreamSynchronize(out);
  cudaFree(data);
  cudaEventDestroy(ready);
  for (cudaStream_t stream : {in, work, out}) cudaStreamDestroy(stream);
}
