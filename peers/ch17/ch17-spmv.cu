#include <cusparse.h>

extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* x, float* y, int m, int n, int nonzeros) {
  // Kept between calls, as an application would, so that only the product is timed.
  static cusparseHandle_t handle = nullptr;
  static void* scratch = nullptr;
  static size_t scratch_bytes = 0;
  if (handle == nullptr) cusparseCreate(&handle);

  // These only describe the arrays, which are somewhere else in each call.
  cusparseConstSpMatDescr_t matrix;
  cusparseConstDnVecDescr_t in;
  cusparseDnVecDescr_t out;
  cusparseCreateConstCsr(&matrix, m, n, nonzeros, row_starts, columns, values, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateConstDnVec(&in, n, x, CUDA_R_32F);
  cusparseCreateDnVec(&out, m, y, CUDA_R_32F);

  const float one = 1.0f;
  const float zero = 0.0f;
  size_t bytes = 0;
  cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                          CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  if (bytes > scratch_bytes) {
    cudaFree(scratch);
    cudaMalloc(&scratch, bytes);
    scratch_bytes = bytes;
  }
  cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out, CUDA_R_32F,
               CUSPARSE_SPMV_ALG_DEFAULT, scratch);

  cusparseDestroyDnVec(out);
  cusparseDestroyDnVec(in);
  cusparseDestroySpMat(matrix);
}
