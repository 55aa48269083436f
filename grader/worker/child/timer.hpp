#pragma once

namespace pmpp::worker {

/// Times all work on the GPU, on any stream, between start() and stop().
class Timer {
 public:
  Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  void start();
  /// Waits for the whole device. Returns 0 after a fault, which cudaDeviceSynchronize then reports.
  double stop(bool other_streams_used);

 private:
  void* started_ = nullptr;
  void* default_stream_done_ = nullptr;
  void* device_done_ = nullptr;
};

}  // namespace pmpp::worker
