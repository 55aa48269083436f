#include "grader/worker/child/timer.hpp"

#include "grader/worker/child/cuda.hpp"

namespace pmpp::worker {
namespace {

// Noticing that the device is idle takes the host less than this.
constexpr double round_trip_seconds = 40e-6;

void record(void* event) {
  cuda::call("cudaEventRecord", event, static_cast<void*>(nullptr));
}

double seconds_between(void* from, void* to) {
  float milliseconds = 0;
  cuda::call("cudaEventElapsedTime", &milliseconds, from, to);
  return milliseconds * 1e-3;
}

}  // namespace

Timer::Timer() {
  for (void** event : {&started_, &default_stream_done_, &device_done_}) {
    cuda::check(cuda::call("cudaEventCreate", event));
  }
}

Timer::~Timer() {
  for (void* event : {started_, default_stream_done_, device_done_}) {
    cuda::call("cudaEventDestroy", event);
  }
}

void Timer::start() {
  cuda::synchronize();
  record(started_);
}

// An event in the default stream gives the sharper time, but non-blocking streams pass it by. So it
// counts only if no other stream was seen, and the device fell idle right after it.
double Timer::stop(bool other_streams_used) {
  record(default_stream_done_);
  if (cuda::call("cudaDeviceSynchronize") != 0) return 0;
  record(device_done_);
  cuda::call("cudaEventSynchronize", device_done_);
  const double sharp = seconds_between(started_, default_stream_done_);
  const double whole = seconds_between(started_, device_done_);
  return other_streams_used || whole - sharp > round_trip_seconds ? whole : sharp;
}

}  // namespace pmpp::worker
