#pragma once

#include <condition_variable>
#include <mutex>

namespace pmpp {

/// One GPU among the checks of a class.
class GpuShare {
 public:
  explicit GpuShare(double room_bytes) : room_bytes_(room_bytes) {}

  /// Held through each call of `solve`, so that one student's kernels never slow another's.
  std::mutex turn;

  /// Waits until there is that much room for large cases, or nobody else has any.
  class Reservation {
   public:
    Reservation(GpuShare& gpu, double bytes) : gpu_(gpu), bytes_(bytes) {
      std::unique_lock lock(gpu_.counting_);
      gpu_.freed_.wait(lock, [&] { return gpu_.holders_ == 0 || bytes_ <= gpu_.room_bytes_; });
      ++gpu_.holders_;
      gpu_.room_bytes_ -= bytes_;
    }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() {
      const std::lock_guard lock(gpu_.counting_);
      --gpu_.holders_;
      gpu_.room_bytes_ += bytes_;
      gpu_.freed_.notify_all();
    }

   private:
    GpuShare& gpu_;
    double bytes_;
  };

 private:
  std::mutex counting_;
  std::condition_variable freed_;
  double room_bytes_;
  int holders_ = 0;
};

}  // namespace pmpp
