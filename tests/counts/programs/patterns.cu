// One warp, one access: each launch shows how the hardware serves one pattern of lanes.
// Prints a label for each launch.
#include <cstdio>
#include <functional>
#include <random>
#include <string>
#include <vector>

constexpr int elements = 1024;
constexpr int idle = -1;

struct Pattern {
  std::string name;
  std::function<int(int)> element;  // of a lane
};

template <class T>
__global__ void through_shared(const int* chosen, T* data) {
  __shared__ T tile[elements];
  const int element = chosen[threadIdx.x];
  if (element != idle) tile[element] = data[threadIdx.x];
  __syncthreads();
  if (element != idle) data[element] = tile[element];
}

std::function<int(int)> random_below(int limit, unsigned seed, int group = 1) {
  std::mt19937 random(seed);
  std::vector<int> drawn(32);
  for (int& element : drawn) element = random() % limit;
  return [=](int lane) { return drawn[lane / group]; };
}

std::vector<Pattern> plain_patterns() {
  return {
      {"consecutive", [](int lane) { return lane; }},
      {"broadcast", [](int) { return 5; }},
      {"stride-2", [](int lane) { return 2 * lane; }},
      {"stride-3", [](int lane) { return 3 * lane + 1; }},
      {"stride-32", [](int lane) { return 32 * lane; }},
      {"random", random_below(elements, 1)},
  };
}

// Wide accesses are served in parts, which lanes that agree can join.
std::vector<Pattern> wide_patterns() {
  return {
      {"one-lane", [](int lane) { return lane == 9 ? 3 : idle; }},
      {"first-8", [](int lane) { return lane < 8 ? lane : idle; }},
      {"first-16", [](int lane) { return lane < 16 ? lane : idle; }},
      {"first-24", [](int lane) { return lane < 24 ? lane : idle; }},
      {"last-8", [](int lane) { return lane >= 24 ? lane : idle; }},
      {"middle-16", [](int lane) { return lane >= 8 && lane < 24 ? lane : idle; }},
      {"even-lanes", [](int lane) { return lane % 2 == 0 ? lane / 2 : idle; }},
      {"lanes-0-and-16", [](int lane) { return lane % 16 == 0 ? lane / 16 : idle; }},
      {"lanes-0-and-8", [](int lane) { return lane == 0 || lane == 8 ? lane / 8 : idle; }},
      {"pairs", [](int lane) { return lane / 2; }},
      {"pairs-apart", [](int lane) { return lane / 4 * 2 + lane % 2; }},
      {"pairs-mixed", [](int lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; }},
      {"pairs-in-one-half", [](int lane) { return lane < 16 ? lane / 2 : lane; }},
      {"pairs-stride-2", [](int lane) { return lane / 2 * 2; }},
      {"pairs-random", random_below(64, 2, 2)},
      {"quads", [](int lane) { return lane / 4; }},
      {"eights", [](int lane) { return lane / 8; }},
      {"halves", [](int lane) { return lane / 16; }},
      {"halves-one-bank", [](int lane) { return lane / 16 * 32; }},
      {"cycle-2", [](int lane) { return lane % 2; }},
      {"cycle-4", [](int lane) { return lane % 4; }},
      {"cycle-8", [](int lane) { return lane % 8; }},
      {"cycle-16", [](int lane) { return lane % 16; }},
      {"interleaved", [](int lane) { return lane % 16 * 2 + lane / 16; }},
      {"first-8-one-bank", [](int lane) { return lane < 8 ? lane * 32 : idle; }},
      {"first-8-stride-2", [](int lane) { return lane < 8 ? lane * 2 : idle; }},
      {"random-near", random_below(24, 3)},
  };
}

template <class T>
void launch_each(const std::vector<Pattern>& patterns, int* chosen, void* data) {
  for (const Pattern& pattern : patterns) {
    int host[32];
    for (int lane = 0; lane < 32; ++lane) host[lane] = pattern.element(lane);
    cudaMemcpy(chosen, host, sizeof host, cudaMemcpyHostToDevice);
    through_shared<<<1, 32>>>(chosen, static_cast<T*>(data));
    std::printf("%zu-byte-%s\n", sizeof(T), pattern.name.c_str());
  }
}

int main() {
  int* chosen;
  void* data;
  cudaMalloc(&chosen, 32 * sizeof(int));
  cudaMalloc(&data, elements * sizeof(float4));
  cudaMemset(data, 0, elements * sizeof(float4));
  launch_each<char>(plain_patterns(), chosen, data);
  launch_each<short>(plain_patterns(), chosen, data);
  launch_each<float>(plain_patterns(), chosen, data);
  for (const auto& patterns : {plain_patterns(), wide_patterns()}) {
    launch_each<double>(patterns, chosen, data);
    launch_each<float4>(patterns, chosen, data);
  }
  cudaFree(chosen);
  cudaFree(data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
