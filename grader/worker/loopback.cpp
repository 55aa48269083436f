// Preloaded into mpirun. It always listens on every network interface, for daemons on other
// machines, and has no setting against that. pmpp's jobs have no such daemons.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

extern "C" [[gnu::visibility("default")]] int bind(int socket, const sockaddr* address,
                                                   socklen_t size) noexcept {
  sockaddr_in four{};
  sockaddr_in6 six{};
  if (size >= sizeof four && address->sa_family == AF_INET) {
    std::memcpy(&four, address, size = sizeof four);
    four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = reinterpret_cast<const sockaddr*>(&four);
  } else if (size >= sizeof six && address->sa_family == AF_INET6) {
    std::memcpy(&six, address, size = sizeof six);
    six.sin6_addr = in6addr_loopback;
    address = reinterpret_cast<const sockaddr*>(&six);
  }
  return static_cast<int>(syscall(SYS_bind, socket, address, size));
}
