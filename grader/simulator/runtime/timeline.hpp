#pragma once

#include <cstdint>
#include <vector>

#include "grader/simulator/device/launch.hpp"

namespace pmpp::simulator {

/// What is known to be over at some point, and the modelled time at which it is.
struct Moment {
  std::vector<std::uint64_t> clock;  // as in StreamOrder
  double seconds = 0;

  void join(const Moment& other);
  [[nodiscard]] bool follows(const StreamOrder& operation) const;
};

struct Stream {
  std::uint32_t number = 0;
  bool is_blocking = true;  // it takes turns with the default stream
  int priority = 0;
  Moment done;  // when all that is queued in it so far is over
};

/// The order that CUDA promises. The simulator does all work as it is queued, which is only one of
/// the orders that a GPU may choose; this tells what a program can rely on. Host threads share one
/// moment, so that whatever one has waited for counts for all.
class Timeline {
 public:
  Stream& default_stream() { return default_; }
  Stream open_stream();
  void close_stream(const Stream& stream);

  /// Queues one more operation. Follow it with `end_operation`.
  StreamOrder begin_operation(Stream& stream);
  void end_operation(Stream& stream, double seconds);
  /// The moment that an operation queued now would wait for.
  const Moment& next_in(Stream& stream);

  void wait_on_host(const Moment& moment) { host_.join(moment); }
  [[nodiscard]] const Moment& host() const { return host_; }
  [[nodiscard]] const Moment& everything() const { return everything_; }

 private:
  Stream default_;
  Moment host_;
  Moment blocking_;  // of all blocking streams, closed ones included
  Moment everything_;
  std::vector<Stream> closed_;
  std::uint32_t streams_ = 1;
};

}  // namespace pmpp::simulator
