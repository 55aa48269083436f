// The runtime calls behind Thrust's containers and algorithms, and so behind CUB's.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <cstdio>

int main() {
  thrust::device_vector<int> values(10000);
  thrust::sequence(values.begin(), values.end());
  values[0] = 5000;
  std::printf("%d\n", thrust::reduce(values.begin(), values.end()));
}
