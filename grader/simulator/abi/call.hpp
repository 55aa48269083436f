#pragma once

#include <cuda_runtime_api.h>

#include "grader/simulator/abi/api.hpp"
#include "grader/simulator/abi/device.hpp"

namespace api = pmpp::simulator::api;

/// Returns the status of running the given statements as the enclosing runtime function.
#define PMPP_CALL(...) return call(__func__, api::Needs::device, [&] { __VA_ARGS__; })
/// The same for a function that still works after a kernel has faulted.
#define PMPP_QUERY(...) return call(__func__, api::Needs::nothing, [&] { __VA_ARGS__; })

// CUDA 13 no longer tells a bad launch configuration from any other bad value.
static cudaError_t error_of(api::Status status) {
  const bool is_merged = CUDART_VERSION >= 13000 && status == api::Status::invalid_configuration;
  return is_merged ? cudaErrorInvalidValue : static_cast<cudaError_t>(status);
}

template <class Body>
static cudaError_t call(const char* name, api::Needs needs, const Body& body) {
  const auto run = [](const void* context) { (*static_cast<const Body*>(context))(); };
  return error_of(api::call(name, needs, run, &body));
}

/// What a pointer argument points to. Null fails the call.
template <class Value>
static Value& at(Value* pointer) {
  api::require(pointer != nullptr);
  return *pointer;
}

static void require_device(int device) {
  api::require(device == 0, api::Status::invalid_device);
}

static void require_stream(cudaStream_t stream) {
  api::stream_flags(stream);
}

/// The generated stand-ins for the rest of libcudart call this.
int pmpp_missing_function(const char* name);
