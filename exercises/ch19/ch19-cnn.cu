// A fast convolutional layer. The lesson is in ch19-cnn.md, beside this file.

// TODO: Write your kernel or kernels.

// height and width are the output's. The input's maps are k - 1 larger each way.
extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  // TODO: Fill output.
}
