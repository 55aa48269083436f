// A call option's price by simulation. The lesson is in ch10-monte-carlo.md, beside this file.
#include <cmath>

// The random number at position `counter` of the sequence `seed`: above 0 and below 1.
__device__ float uniform(unsigned seed, unsigned counter) {
  unsigned bits = seed + counter * 0x9E3779B9u;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
  return ((bits >> 9) + 0.5f) / (1 << 23);
}

// Two uniform numbers make a normal one, by the Box-Muller transform.
__device__ float normal(unsigned seed, int path) {
  float radius = sqrtf(-2.0f * logf(uniform(seed, 2 * path)));
  return radius * cospif(2.0f * uniform(seed, 2 * path + 1));
}

// TODO: Write a kernel that sums the payoffs of paths 0 to n - 1, without storing them.

// price is a device pointer. *price arrives holding garbage.
extern "C" void solve(float* price, float spot, float strike, float rate, float volatility,
                      float years, unsigned seed, int n) {
  // TODO: Make *price the discounted average payoff.
}
