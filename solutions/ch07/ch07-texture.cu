// Convolution through a texture, whose hardware does the indexing and supplies the ghost cells.

constexpr int MAX_SIDE = 9;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(cudaTextureObject_t picture, float* output, int width, int height,
                         int radius) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      // The halves aim at the pixel's centre.
      float pixel = tex2D<float>(picture, column - radius + x + 0.5f, row - radius + y + 0.5f);
      sum += weights[y * side + x] * pixel;
    }
  }
  output[row * width + column] = sum;
}

cudaTextureObject_t make_texture(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;

  cudaTextureDesc rules = {};
  rules.addressMode[0] = cudaAddressModeBorder;  // Zeros to the left and right,
  rules.addressMode[1] = cudaAddressModeBorder;  // and above and below.
  rules.filterMode = cudaFilterModePoint;

  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &rules, nullptr);
  return texture;
}

cudaArray_t copy_to_array(const float* input, int width, int height) {
  cudaChannelFormatDesc one_float = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &one_float, width, height);
  size_t row_bytes = width * sizeof(float);
  cudaMemcpy2DToArray(array, 0, 0, input, row_bytes, row_bytes, height, cudaMemcpyDeviceToDevice);
  return array;
}

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  int side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, filter, side * side * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  cudaArray_t array = copy_to_array(input, width, height);
  cudaTextureObject_t picture = make_texture(array);

  dim3 threads(32, 8);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  convolve<<<blocks, threads>>>(picture, output, width, height, radius);

  cudaDeviceSynchronize();  // The texture must outlive the kernel.
  cudaDestroyTextureObject(picture);
  cudaFreeArray(array);
}
