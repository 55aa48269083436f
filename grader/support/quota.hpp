#pragma once

#include <condition_variable>
#include <mutex>

namespace pmpp {

/// An amount of something that threads share.
class Quota {
 public:
  explicit Quota(double amount) : left_(amount) {}

  /// Waits until that much is left, or nobody else holds any.
  class Claim {
   public:
    Claim(Quota& quota, double amount) : quota_(quota), amount_(amount) {
      std::unique_lock lock(quota_.counting_);
      quota_.freed_.wait(lock, [&] { return quota_.holders_ == 0 || amount_ <= quota_.left_; });
      ++quota_.holders_;
      quota_.left_ -= amount_;
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() {
      const std::lock_guard lock(quota_.counting_);
      --quota_.holders_;
      quota_.left_ += amount_;
      quota_.freed_.notify_all();
    }

   private:
    Quota& quota_;
    double amount_;
  };

 private:
  std::mutex counting_;
  std::condition_variable freed_;
  double left_;
  int holders_ = 0;
};

}  // namespace pmpp
