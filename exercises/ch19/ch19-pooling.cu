// Bias, activation and max pooling. The lesson is in ch19-pooling.md, beside this file.

__device__ float leaky_relu(float value) {
  return value > 0.0f ? value : 0.1f * value;
}

// TODO: Write one kernel that does all three steps, with a thread for each output.

// height and width are the input's.
extern "C" void solve(const float* input, const float* bias, float* output, int batch, int channels,
                      int height, int width, int window) {
  // TODO: Work out the output's size, and launch the kernel.
}
