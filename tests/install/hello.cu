#include <iostream>

__global__ void square() {
  printf("thread %u squared is %u\n", threadIdx.x, threadIdx.x * threadIdx.x);
}

int main() {
  square<<<1, 3>>>();
  std::cout << cudaGetErrorString(cudaDeviceSynchronize()) << '\n';
}
