// A fast inclusive scan of any length. The lesson is in ch11-scan.md, beside this file.

// TODO: Write your kernel or kernels.

// input and output are device pointers. output arrives holding garbage.
extern "C" void solve(const float* input, float* output, int n) {
  // TODO: Make output[i] the sum of input[0] to input[i].
}
