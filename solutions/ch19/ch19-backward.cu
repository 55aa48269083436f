// A convolutional layer's backward pass. Every sum has one owner, so nothing is atomic.

constexpr int THREADS = 256;
constexpr int WARP = 32;

// One argument for all the sizes. height and width are the output's.
struct Layer {
  int batch, channels, filters, height, width, k, in_height, in_width;
};

// Many short sums: one thread for each input.
__global__ void input_gradient(const float* weights, const float* grad_output, float* grad_input,
                               Layer layer) {
  auto [batch, channels, filters, height, width, k, in_height, in_width] = layer;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= batch * channels * in_height * in_width) return;
  int x = i % in_width;
  int y = i / in_width % in_height;
  int channel = i / (in_width * in_height) % channels;
  int image = i / (in_width * in_height * channels);

  float sum = 0.0f;
  for (int filter = 0; filter < filters; ++filter) {
    const float* map = grad_output + (image * filters + filter) * height * width;
    const float* square = weights + (filter * channels + channel) * k * k;
    for (int p = 0; p < k; ++p) {
      for (int q = 0; q < k; ++q) {
        // The output that reached this input through weight (p, q), if there is one.
        int out_y = y - p;
        int out_x = x - q;
        if (out_y >= 0 && out_y < height && out_x >= 0 && out_x < width) {
          sum += map[out_y * width + out_x] * square[p * k + q];
        }
      }
    }
  }
  grad_input[i] = sum;
}

// Few long sums: one block, of a single warp, for each weight.
__global__ void weight_gradient(const float* input, const float* grad_output, float* grad_weights,
                                Layer layer) {
  auto [batch, channels, filters, height, width, k, in_height, in_width] = layer;
  int weight = blockIdx.x;
  int q = weight % k;
  int p = weight / k % k;
  int channel = weight / (k * k) % channels;
  int filter = weight / (k * k * channels);

  float total = 0.0f;
  for (int image = 0; image < batch; ++image) {
    const float* gradients = grad_output + (image * filters + filter) * height * width;
    const float* values = input + (image * channels + channel) * in_height * in_width;
    for (int y = 0; y < height; ++y) {
      for (int x = threadIdx.x; x < width; x += WARP) {
        total += gradients[y * width + x] * values[(y + p) * in_width + x + q];
      }
    }
  }
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    total += __shfl_down_sync(0xffffffff, total, offset);
  }
  if (threadIdx.x == 0) grad_weights[weight] = total;
}

extern "C" void solve(const float* input, const float* weights, const float* grad_output,
                      float* grad_input, float* grad_weights, int batch, int channels, int filters,
                      int height, int width, int k) {
  Layer layer{batch, channels, filters, height, width, k, height + k - 1, width + k - 1};
  int inputs = batch * channels * layer.in_height * layer.in_width;
  input_gradient<<<(inputs + THREADS - 1) / THREADS, THREADS>>>(weights, grad_output, grad_input,
                                                                layer);
  weight_gradient<<<filters * channels * k * k, WARP>>>(input, grad_output, grad_weights, layer);
}
