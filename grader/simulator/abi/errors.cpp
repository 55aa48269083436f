#include "grader/simulator/abi/call.hpp"

namespace {

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* description;
};

#define PMPP_ERROR(code, description) {code, #code, description}

// Every error that the simulator returns, and those that programs commonly name.
constexpr ErrorText error_texts[] = {
    PMPP_ERROR(cudaSuccess, "no error"),
    PMPP_ERROR(cudaErrorInvalidValue, "invalid argument"),
    PMPP_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    PMPP_ERROR(cudaErrorInitializationError, "initialization error"),
    PMPP_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    PMPP_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    PMPP_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    PMPP_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    PMPP_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    PMPP_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    PMPP_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    PMPP_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    PMPP_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    PMPP_ERROR(cudaErrorInsufficientDriver,
               "CUDA driver version is insufficient for CUDA runtime version"),
    PMPP_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    PMPP_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    PMPP_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    PMPP_ERROR(cudaErrorNoKernelImageForDevice,
               "no kernel image is available for execution on the device"),
    PMPP_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    PMPP_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    PMPP_ERROR(cudaErrorNotReady, "device not ready"),
    PMPP_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    PMPP_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    PMPP_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    PMPP_ERROR(cudaErrorAssert, "device-side assert triggered"),
    PMPP_ERROR(cudaErrorHostMemoryAlreadyRegistered,
               "part or all of the requested memory range is already mapped"),
    PMPP_ERROR(cudaErrorHostMemoryNotRegistered,
               "pointer does not correspond to a registered memory region"),
    PMPP_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    PMPP_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    PMPP_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    PMPP_ERROR(cudaErrorNotSupported, "operation not supported"),
    PMPP_ERROR(cudaErrorUnknown, "unknown error"),
};

ErrorText text_of(cudaError_t code) {
  for (const ErrorText& text : error_texts) {
    if (text.code == code) return text;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t code) {
  return text_of(code).name;
}

const char* cudaGetErrorString(cudaError_t code) {
  return text_of(code).description;
}

cudaError_t cudaGetLastError() {
  return error_of(api::last_error(true));
}

cudaError_t cudaPeekAtLastError() {
  return error_of(api::last_error(false));
}

int pmpp_missing_function(const char* name) {
  return call(name, api::Needs::nothing, [] { api::refuse(); });
}
