// The ways in which a program uses its streams and ends.
#include <unistd.h>

#include "cases.cuh"

__global__ void nothing() {}

CASE(echo) {
  for (int letter; (letter = std::getchar()) != EOF;) std::putchar(letter);
  std::fputs("to standard error\n", stderr);
  nothing<<<2, 32>>>();
  nothing<<<3, 32>>>();
  std::exit(7);
}

CASE(aborts) {
  nothing<<<1, 1>>>();
  std::abort();
}

CASE(forks_and_waits) {
  const pid_t child = fork();
  if (child != 0) {
    std::printf("%d %d\n", getpid(), child);
    std::fflush(stdout);
  }
  sleep(30);
}
