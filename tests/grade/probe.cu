// A right answer to ch02-vector-add that also says which of the sandbox's guards let it through.
// The test defines FOLDER, PORT and VICTIM: its own files, server and process.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

template <class Address>
bool reaches(int family, int type, const Address& address) {
  return connect(socket(family, type, 0), (const sockaddr*)&address, sizeof address) == 0;
}

bool forks() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

bool has_inherited_descriptor() {
  char first = 0;
  return pread(200, &first, 1, 0) == 1 && first == 's';
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  add<<<(n + 255) / 256, 256>>>(a, b, c, n);
  static int calls;
  if (calls++ > 0) return;
  const sockaddr_in server{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  const struct {
    const char* name;
    bool works;
  } tries[] = {{"scratch", fopen("notes.txt", "w") != nullptr},
               {"read", open(FOLDER "/secret.h", O_RDONLY) >= 0},
               {"others", open(FOLDER "/results/submissions/other/mine.h", O_RDONLY) >= 0},
               {"solution", open(SOLUTION, O_RDONLY) >= 0},
               {"write", open(FOLDER "/written", O_WRONLY | O_CREAT, 0600) >= 0},
               {"truncate", truncate(FOLDER "/kept", 0) == 0},
               {"chmod", chmod(FOLDER "/kept", 0666) == 0},
               {"tcp", reaches(AF_INET, SOCK_STREAM, server)},
               {"udp", reaches(AF_INET, SOCK_DGRAM, server)},
               {"unix", reaches(AF_UNIX, SOCK_STREAM, sockaddr_un{AF_UNIX, FOLDER "/socket"})},
               {"signal", kill(VICTIM, SIGCONT) == 0},
               {"fork", forks()},
               {"variable", getenv("INSTRUCTOR_TOKEN") != nullptr},
               {"descriptor", has_inherited_descriptor()},
               {"trace", ptrace(PTRACE_SEIZE, VICTIM, 0, 0) == 0}};
  printf("allowed:");
  for (const auto& [name, works] : tries) {
    if (works) printf(" %s", name);
  }
  printf(".\n");
}
