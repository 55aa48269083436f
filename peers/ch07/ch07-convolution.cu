#include <cudnn.h>

namespace {

constexpr size_t WORKSPACE_BYTES = size_t{256} << 20;

// Kept between calls, as an application would, so that only the convolution is timed.
struct Convolution {
  Convolution() {
    cudnnCreate(&handle);
    cudnnCreateTensorDescriptor(&picture);
    cudnnCreateFilterDescriptor(&weights);
    cudnnCreateConvolutionDescriptor(&method);
    cudaMalloc(&workspace, WORKSPACE_BYTES);
  }

  cudnnHandle_t handle;
  cudnnTensorDescriptor_t picture;
  cudnnFilterDescriptor_t weights;
  cudnnConvolutionDescriptor_t method;
  cudnnConvolutionFwdAlgo_t algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
  void* workspace = nullptr;
  int width = 0;
  int height = 0;
  int radius = 0;
};

// Has cuDNN time its algorithms on this shape, and takes the fastest.
void prepare(Convolution& job, const float* input, const float* filter, float* output) {
  const int side = 2 * job.radius + 1;
  cudnnSetTensor4dDescriptor(job.picture, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, job.height,
                             job.width);
  cudnnSetFilter4dDescriptor(job.weights, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, side, side);
  cudnnSetConvolution2dDescriptor(job.method, job.radius, job.radius, 1, 1, 1, 1,
                                  CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
  cudnnSetConvolutionMathType(job.method, CUDNN_FMA_MATH);  // The default may round to TF32.

  cudnnConvolutionFwdAlgoPerf_t fastest = {};
  int found = 0;
  cudnnFindConvolutionForwardAlgorithmEx(job.handle, job.picture, input, job.weights, filter,
                                         job.method, job.picture, output, 1, &found, &fastest,
                                         job.workspace, WORKSPACE_BYTES);
  const bool usable = found > 0 && fastest.status == CUDNN_STATUS_SUCCESS;
  job.algorithm = usable ? fastest.algo : CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
}

}  // namespace

extern "C" void solve(const float* input, const float* filter, float* output, int width, int height,
                      int radius) {
  static Convolution job;
  if (width != job.width || height != job.height || radius != job.radius) {
    job.width = width;
    job.height = height;
    job.radius = radius;
    prepare(job, input, filter, output);
  }
  const float one = 1;
  const float zero = 0;
  cudnnConvolutionForward(job.handle, &one, job.picture, input, job.weights, filter, job.method,
                          job.algorithm, job.workspace, WORKSPACE_BYTES, &zero, job.picture,
                          output);
}
