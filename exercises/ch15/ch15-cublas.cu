// A matrix product by cuBLAS. The lesson is in ch15-cublas.md, beside this file.
#include <cublas_v2.h>

#include <cstdio>

void report(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) printf("cuBLAS: %s\n", cublasGetStatusString(status));
}

// a is m x k, b is k x n and c is m x n. All are row-major device arrays.
extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // Made in the first call, and kept.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) report(cublasCreate(&handle));

  // TODO: Call cublasSgemm, and pass its status to report.
}
