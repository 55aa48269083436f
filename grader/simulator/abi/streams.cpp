#include "grader/simulator/abi/call.hpp"

namespace {

void create_stream(cudaStream_t& stream, unsigned flags, int priority) {
  stream = static_cast<cudaStream_t>(api::create_stream(flags, priority));
}

void create_event(cudaEvent_t& event, unsigned flags) {
  event = static_cast<cudaEvent_t>(api::create_event(flags));
}

struct StreamCallback {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void* argument;

  static void run(void* context) {
    const auto& callback = *static_cast<StreamCallback*>(context);
    callback.function(callback.stream, cudaSuccess, callback.argument);
  }
};

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  PMPP_CALL(create_stream(at(stream), 0, 0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  PMPP_CALL(create_stream(at(stream), flags, 0));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  PMPP_CALL(create_stream(at(stream), flags, priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  PMPP_CALL(api::destroy_stream(stream));
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  PMPP_CALL(at(flags) = api::stream_flags(stream));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  PMPP_CALL(at(priority) = api::stream_priority(stream));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  PMPP_CALL(if (least)* least = 0;
            if (greatest)* greatest = pmpp::simulator::device::highest_stream_priority);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  PMPP_CALL(require_stream(stream); at(status) = cudaStreamCaptureStatusNone);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  PMPP_CALL(api::synchronize_stream(stream));
}

// Work runs as it is queued, so a query always finds it done, and the host may then rely on that.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  PMPP_CALL(api::synchronize_stream(stream));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  PMPP_CALL(api::synchronize_event(event));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  PMPP_CALL(api::wait_for_event(stream, event));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  PMPP_CALL(api::require(function != nullptr); api::run_host_function(stream, function, argument));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function,
                                  void* argument, unsigned flags) {
  StreamCallback callback{function, stream, argument};
  PMPP_CALL(api::require(function != nullptr && flags == 0);
            api::run_host_function(stream, StreamCallback::run, &callback));
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  PMPP_CALL(create_event(at(event), 0));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  PMPP_CALL(create_event(at(event), flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  PMPP_CALL(api::destroy_event(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  PMPP_CALL(api::record_event(event, stream));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  PMPP_CALL(api::record_event(event, stream));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  PMPP_CALL(api::synchronize_event(event));
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  PMPP_CALL(at(milliseconds) = api::milliseconds_between(start, stop));
}
