// A sum in shared memory. The lesson is in ch10-shared.md, beside this file.

constexpr int MAX_THREADS = 1024;

// There are two elements for each thread.
__global__ void reduce(const float* input, float* output) {
  // TODO: Declare a shared array, and fill it with the first round's sums.

  // TODO: Do the other rounds there, and store the result.
}

// input and output are device pointers. input must stay as it is.
extern "C" void solve(const float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
