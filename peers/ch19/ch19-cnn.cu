#include <cudnn.h>

#include <array>

namespace {

// Kept between calls, as a framework would, so that only the convolution is timed.
struct Plan {
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t input, output;
  cudnnFilterDescriptor_t weights;
  cudnnConvolutionDescriptor_t convolution;
  cudnnConvolutionFwdAlgo_t algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
  void* scratch = nullptr;
  size_t scratch_bytes = size_t{512} << 20;
  std::array<int, 6> sizes{};

  Plan() {
    cudnnCreate(&handle);
    cudnnCreateTensorDescriptor(&input);
    cudnnCreateTensorDescriptor(&output);
    cudnnCreateFilterDescriptor(&weights);
    cudnnCreateConvolutionDescriptor(&convolution);
    cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                    CUDNN_DATA_FLOAT);
    // The default would round the factors to TF32 for the tensor cores.
    cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH);
    if (cudaMalloc(&scratch, scratch_bytes) != cudaSuccess) scratch_bytes = 0;
  }
};

}  // namespace

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  static Plan plan;
  const std::array<int, 6> sizes{batch, channels, filters, height, width, k};
  if (sizes != plan.sizes) {
    plan.sizes = sizes;
    cudnnSetTensor4dDescriptor(plan.input, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, batch, channels,
                               height + k - 1, width + k - 1);
    cudnnSetTensor4dDescriptor(plan.output, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, batch, filters,
                               height, width);
    cudnnSetFilter4dDescriptor(plan.weights, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, filters, channels,
                               k, k);
    // cuDNN times its algorithms, and lists the fastest first.
    cudnnConvolutionFwdAlgoPerf_t fastest;
    int found = 0;
    cudnnFindConvolutionForwardAlgorithmEx(plan.handle, plan.input, input, plan.weights, weights,
                                           plan.convolution, plan.output, output, 1, &found,
                                           &fastest, plan.scratch, plan.scratch_bytes);
    if (found == 1 && fastest.status == CUDNN_STATUS_SUCCESS) plan.algorithm = fastest.algo;
  }
  const float one = 1, zero = 0;
  cudnnConvolutionForward(plan.handle, &one, plan.input, input, plan.weights, weights,
                          plan.convolution, plan.algorithm, plan.scratch, plan.scratch_bytes, &zero,
                          plan.output, output);
}
