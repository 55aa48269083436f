// A convolutional layer's backward pass. The lesson is in ch19-backward.md, beside this file.

// One argument for all the sizes. height and width are the output's.
struct Layer {
  int batch, channels, filters, height, width, k, in_height, in_width;
};

__global__ void input_gradient(const float* weights, const float* grad_output, float* grad_input,
                               Layer layer) {
  // TODO: One thread for each input: sum over the outputs that used it.
}

__global__ void weight_gradient(const float* input, const float* grad_output, float* grad_weights,
                                Layer layer) {
  // TODO: One warp or block for each weight: sum over all images and output positions.
}

extern "C" void solve(const float* input, const float* weights, const float* grad_output,
                      float* grad_input, float* grad_weights, int batch, int channels, int filters,
                      int height, int width, int k) {
  Layer layer{batch, channels, filters, height, width, k, height + k - 1, width + k - 1};
  // TODO: Launch both kernels.
}
