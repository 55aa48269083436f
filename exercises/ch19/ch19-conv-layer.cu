// A convolutional layer's forward pass. The lesson is in ch19-conv-layer.md, beside this file.

constexpr int THREADS = 256;

__global__ void conv_layer(const float* input, const float* weights, float* output, int batch,
                           int channels, int filters, int height, int width, int k) {
  // TODO: Find this thread's output, and from its number the image, filter, y and x.

  // TODO: Sum over the channels and the k x k weights, and store the result.
}

// height and width are the output's. The input's maps are k - 1 larger each way.
extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  int outputs = batch * filters * height * width;
  conv_layer<<<(outputs + THREADS - 1) / THREADS, THREADS>>>(input, weights, output, batch,
                                                             channels, filters, height, width, k);
}
