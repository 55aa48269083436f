#include "grader/worker/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "grader/support/error.hpp"

namespace pmpp::worker {
namespace {

constexpr std::size_t most_descriptors = 64;
constexpr std::size_t longest_message = std::size_t{256} << 20;

struct alignas(cmsghdr) Control {
  char bytes[CMSG_SPACE(most_descriptors * sizeof(int))] = {};
};

}  // namespace

bool Channel::send(std::string message, const std::vector<int>& descriptors) {
  if (descriptors.size() > most_descriptors) return false;
  message += '\n';
  iovec rest{message.data(), message.size()};
  Control control;
  msghdr header{.msg_iov = &rest, .msg_iovlen = 1};
  if (const std::size_t bytes = descriptors.size() * sizeof(int); bytes > 0) {
    header.msg_control = &control;
    header.msg_controllen = CMSG_SPACE(bytes);
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(bytes);
    std::memcpy(CMSG_DATA(rights), descriptors.data(), bytes);
  }
  while (rest.iov_len > 0) {
    const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket_.get(), &header, MSG_NOSIGNAL));
    if (sent < 0) return false;
    rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - sent};
    header.msg_controllen = 0;
  }
  return true;
}

bool Channel::receive() {
  char buffer[1 << 16];
  iovec space{buffer, sizeof buffer};
  Control control;
  msghdr header{.msg_iov = &space,
                .msg_iovlen = 1,
                .msg_control = &control,
                .msg_controllen = sizeof control};
  const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &header, MSG_CMSG_CLOEXEC));
  if (count <= 0) return false;
  received_.append(buffer, count);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header); rights != nullptr) {
    std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
    for (const int number : numbers) descriptors_.emplace_back(number);
  }
  return received_.size() <= longest_message && descriptors_.size() <= most_descriptors;
}

std::optional<std::string> Channel::take_message() {
  const std::size_t end = received_.find('\n', searched_);
  searched_ = end == std::string::npos ? received_.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  std::string message = received_.substr(0, end);
  received_.erase(0, end + 1);
  return message;
}

std::pair<Descriptor, Descriptor> make_socket_pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw_errno("create a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace pmpp::worker
