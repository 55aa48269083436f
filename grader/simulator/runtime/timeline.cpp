#include "grader/simulator/runtime/timeline.hpp"

#include <algorithm>

namespace pmpp::simulator {
namespace {

std::uint64_t count_in(const std::vector<std::uint64_t>& clock, std::uint32_t stream) {
  return stream < clock.size() ? clock[stream] : 0;
}

}  // namespace

void Moment::join(const Moment& other) {
  clock.resize(std::max(clock.size(), other.clock.size()));
  for (std::size_t i = 0; i < other.clock.size(); ++i)
    clock[i] = std::max(clock[i], other.clock[i]);
  seconds = std::max(seconds, other.seconds);
}

bool Moment::follows(const StreamOrder& operation) const {
  return count_in(clock, operation.stream) >= count_in(operation.clock, operation.stream);
}

// A closed stream's number is used again once its work is over, which keeps the clocks short.
Stream Timeline::open_stream() {
  const auto over = std::ranges::find_if(
      closed_, [&](const Stream& old) { return host_.follows({old.number, old.done.clock}); });
  if (over == closed_.end()) return {streams_++};
  Stream stream{over->number};
  closed_.erase(over);
  return stream;
}

void Timeline::close_stream(const Stream& stream) {
  closed_.push_back(stream);
}

const Moment& Timeline::next_in(Stream& stream) {
  stream.done.join(host_);
  if (stream.is_blocking) stream.done.join(&stream == &default_ ? blocking_ : default_.done);
  return stream.done;
}

StreamOrder Timeline::begin_operation(Stream& stream) {
  next_in(stream);
  stream.done.clock.resize(streams_);
  ++stream.done.clock[stream.number];
  return {stream.number, stream.done.clock};
}

void Timeline::end_operation(Stream& stream, double seconds) {
  stream.done.seconds += seconds;
  if (stream.is_blocking) blocking_.join(stream.done);
  everything_.join(stream.done);
}

}  // namespace pmpp::simulator
