// What nvcc declares before every .cu file, for clangd to read. No build uses this file.
#pragma once
#pragma clang system_header

#include <__clang_cuda_builtin_vars.h>

#define __CUDACC__
#define __CUDACC_VER_BUILD__ 0
#define __DEVICE_LAUNCH_PARAMETERS_H__  // clang has declared threadIdx and its kin
// Under clang, CUB and libcu++ want the CUDA_VERSION of cuda.h.
#include <cuda.h>
#include <cuda_runtime.h>

// Clang turns <<<...>>> into one of these.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

extern "C" __device__ int printf(const char*, ...);
extern "C" __device__ void* malloc(size_t);
extern "C" __device__ void free(void*);
extern "C" __device__ void* memcpy(void*, const void*, size_t);
extern "C" __device__ void* memset(void*, int, size_t);
extern "C" __device__ void __assert_fail(const char*, const char*, unsigned, const char*);
