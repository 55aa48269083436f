// Device printf. Its recording is what it prints.
#include <cstdio>

// Shows the format beside what it gave.
#define SHOW(format, ...) printf("%s -> " format "\n", format, __VA_ARGS__)

__global__ void formats(int negative, long long large, float third, double zero) {
  SHOW("%d %i %u", negative, 42, negative);
  SHOW("[%5d] [%-5d] [%05d] [%+d] [% d] [%.4d]", 42, 42, negative, 42, 42, 42);
  SHOW("%x %X %#x %o %#o %08x", 255, 255, 255, 8, 8, negative);
  SHOW("%hd %hu %hx", negative, negative, 0x12345);
  SHOW("%ld %lu %lld %llu %llx", long(large), 1UL << 63, -large, ~0ULL, large);
  SHOW("%c%c [%3c] [%-3c]", 'o', 'k', 'x', 'y');
  SHOW("%s [%8s] [%-8s] [%.2s]", "plain", "right", "left", "cut");
  SHOW("%f %.0f %.10f [%8.3f] [%-8.2f] %+f %#.0f", third, 2.5, third, third, third, third, 3.0);
  SHOW("%e %E %.2e", third, 1e100, -12345.678);
  SHOW("%g %G %g %g %#g", third, 1e-10, 100000.0, 1000000.0, 1.0);
  SHOW("%a %A %lf", 1.5, third, 1e15);
  SHOW("%f %f %F %f", 1 / zero, -1 / zero, 1 / zero, -zero);
  SHOW("%p %p", reinterpret_cast<void*>(0x1234), static_cast<void*>(nullptr));
  SHOW("100%% %d %f %d %lld %c %f", 1, 2.0, 3, 4LL, '5', 6.0F);
  SHOW("[%*d] [%-*d]", 6, 42, 6, 42);
  SHOW("%zu", sizeof(double));
  const int without = printf("no arguments\n");
  const int with = printf("%d %d arguments\n", 1, 2);
  printf("printf returned %d and %d\n", without, with);
}

__global__ void lanes() {
  if (threadIdx.x % 5 == 0) printf("lane %u\n", threadIdx.x);
}

int main() {
  formats<<<1, 1>>>(-7, 1234567890123LL, 1.0F / 3, 0.0);
  lanes<<<1, 32>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
