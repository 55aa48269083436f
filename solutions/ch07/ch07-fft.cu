// Convolution with a long filter: transform, multiply the spectra, and transform back.

#include <cufft.h>

#include <map>

constexpr int THREADS = 256;

int blocks_for(int count) {
  return (count + THREADS - 1) / THREADS;
}

struct Plans {
  cufftHandle forward;
  cufftHandle inverse;
};

// Making a plan takes far longer than using it, so those of each length are kept.
Plans plans_for(int length) {
  static std::map<int, Plans> made;
  if (made.count(length) == 0) {
    cufftPlan1d(&made[length].forward, length, CUFFT_R2C, 1);
    cufftPlan1d(&made[length].inverse, length, CUFFT_C2R, 1);
  }
  return made[length];
}

// The filter goes in backwards, because multiplying spectra flips it.
__global__ void pad(const float* input, const float* filter, float* signal, float* response, int n,
                    int radius, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length) return;
  signal[i] = i < n ? input[i] : 0.0f;
  response[i] = i <= 2 * radius ? filter[2 * radius - i] : 0.0f;
}

__global__ void multiply(cufftComplex* spectrum, const cufftComplex* gains, int frequencies) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < frequencies) spectrum[i] = cuCmulf(spectrum[i], gains[i]);
}

// The result lags by the radius, and is `length` times too large.
__global__ void extract(const float* signal, float* output, int n, int radius, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = signal[i + radius] / length;
}

extern "C" void solve(const float* input, const float* filter, float* output, int n, int radius) {
  int length = 256;
  while (length < n + 2 * radius) length *= 2;
  int frequencies = length / 2 + 1;
  Plans plans = plans_for(length);

  float* signal;
  float* response;
  cufftComplex* spectrum;
  cufftComplex* gains;
  cudaMalloc(&signal, length * sizeof(float));
  cudaMalloc(&response, length * sizeof(float));
  cudaMalloc(&spectrum, frequencies * sizeof(cufftComplex));
  cudaMalloc(&gains, frequencies * sizeof(cufftComplex));

  pad<<<blocks_for(length), THREADS>>>(input, filter, signal, response, n, radius, length);
  cufftExecR2C(plans.forward, signal, spectrum);
  cufftExecR2C(plans.forward, response, gains);
  multiply<<<blocks_for(frequencies), THREADS>>>(spectrum, gains, frequencies);
  cufftExecC2R(plans.inverse, spectrum, signal);
  extract<<<blocks_for(n), THREADS>>>(signal, output, n, radius, length);

  cudaFree(signal);
  cudaFree(response);
  cudaFree(spectrum);
  cudaFree(gains);
}
