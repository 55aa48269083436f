// A row-major matrix product by cuBLAS, which is column-major.
#include <cublas_v2.h>

#include <cstdio>

void report(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) printf("cuBLAS: %s\n", cublasGetStatusString(status));
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // Made in the first call, and kept.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) report(cublasCreate(&handle));

  // cuBLAS sees every array transposed: b as n x k, a as k x m, and c as n x m. So b goes first.
  const float alpha = 1.0f;
  const float beta = 0.0f;
  report(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n));
}
