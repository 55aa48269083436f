// Row and column k are read by everyone and stored again, but never change in step k.
#include "../corpus.cuh"

constexpr int cities = 12;

__global__ void relax_through(int* cost, int k) {
  int from = blockIdx.x, to = threadIdx.x;
  int detour = cost[from * cities + k] + cost[k * cities + to];
  cost[from * cities + to] = min(cost[from * cities + to], detour);
}

int gap(int i) {
  return abs(i / cities - i % cities);
}

int main() {
  int* cost = upload<int>(cities * cities, [](int i) { return gap(i) * gap(i); });
  for (int k = 0; k < cities; ++k) relax_through<<<cities, cities>>>(cost, k);
  return verify(cost, cities * cities, gap);
}
