// Convolution with cuFFT. The lesson is in ch07-fft.md, beside this file.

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

// TODO: Write kernels that pad the two arrays, multiply two spectra, and pick out the result.

extern "C" void solve(const float* input, const float* filter, float* output, int n, int radius) {
  // TODO: Choose the length, and get its plans.

  // TODO: Allocate two padded arrays and two spectra.

  // TODO: Pad, transform both, multiply, transform back, and fill output.

  // TODO: Free what you allocated.
}
