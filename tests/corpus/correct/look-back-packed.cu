// State and value share a 64-bit word, so no fence is needed. A warp looks at 32 words at once.
#include "../corpus.cuh"

using Word = unsigned long long;
constexpr Word has_own = 1ull << 32, has_prefix = 2ull << 32;

__global__ void scan(int* ticket, Word* status, int* out) {
  volatile Word* watched = status;
  int lane = threadIdx.x, before = 0;
  int block = __shfl_sync(~0u, lane == 0 ? atomicAdd(ticket, 1) : 0, 0);
  if (lane == 0) watched[block] = has_own | block;
  for (int earlier = block - 1 - lane;; earlier -= 32) {
    Word word = has_prefix;
    do {
      if (earlier >= 0) word = watched[earlier];
    } while (__any_sync(~0u, word == 0));
    unsigned complete = __ballot_sync(~0u, word >= has_prefix);
    int value = complete == 0 || lane < __ffs(complete) ? static_cast<int>(word) : 0;
    for (int flip = 16; flip > 0; flip /= 2) value += __shfl_xor_sync(~0u, value, flip);
    before += value;
    if (complete != 0) break;
  }
  if (lane != 0) return;
  atomicExch(&status[block], has_prefix | (before + block));
  out[block] = before;
}

int main() {
  int* out = zeros<int>(70);
  scan<<<70, 32>>>(zeros<int>(1), zeros<Word>(70), out);
  return verify(out, 70, [](int i) { return i * (i - 1) / 2; });
}
