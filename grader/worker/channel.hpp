#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp::worker {

/// One end of the private socket between pmpp and a worker. Messages are lines of text, and may
/// bring descriptors along.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }
  /// False if the other end is gone.
  bool send(std::string message, const std::vector<int>& descriptors = {});
  /// Reads once, blocking if nothing has arrived. False if the other end is gone or has sent more
  /// than any message holds.
  bool receive();
  std::optional<std::string> take_message();
  std::vector<Descriptor> take_descriptors() { return std::exchange(descriptors_, {}); }

 private:
  Descriptor socket_;
  std::string received_;
  std::size_t searched_ = 0;
  std::vector<Descriptor> descriptors_;
};

/// The two ends of a new socket.
std::pair<Descriptor, Descriptor> make_socket_pair();

}  // namespace pmpp::worker
