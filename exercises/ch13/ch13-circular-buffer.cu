// A merge through rings. The lesson is in ch13-circular-buffer.md, beside this file.

constexpr int THREADS = 128;
constexpr int PIECE = 4;               // outputs of one thread in one round
constexpr int TILE = THREADS * PIECE;  // outputs of one round
constexpr int STRETCH = 8 * TILE;      // outputs of one block

// The next keys of one input. The slots are shared; every thread has its own copy of the counts.
struct Ring {
  int* slots;         // TILE of them, in shared memory
  const int* source;  // the block's part of the input, in global memory
  int length;         // of that part
  int used = 0;       // keys that earlier rounds have merged
  int loaded = 0;     // keys that have been fetched, the used ones included

  __device__ int size() const { return loaded - used; }

  // The key that comes i after the next unused one.
  __device__ int operator[](int i) const {
    // TODO: Read it from its slot.
    return 0;
  }

  // The whole block fetches new keys into the free slots, as far as the source has any.
  __device__ void refill() {
    // TODO: Fetch only keys that are not there yet, and update `loaded`.
  }
};

// How many of the first k keys of the merge come from a. Keys is a pointer or a Ring.
template <class Keys>
__device__ int co_rank(int k, const Keys& a, int m, const Keys& b, int n) {
  int low = max(0, k - n);  // b cannot give more than n keys.
  int high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (a[i] <= b[k - i - 1]) {
      low = i + 1;  // a[i] goes before a key that this cut takes from b, so i is too small.
    } else {
      high = i;
    }
  }
  return low;
}

// One thread makes the outputs c[begin..end) of the merge of two rings.
__device__ void merge_piece(const Ring& a, const Ring& b, int* c, int begin, int end) {
  int i = co_rank(begin, a, a.size(), b, b.size());
  int j = begin - i;
  for (int k = begin; k < end; ++k) {
    bool from_a = j == b.size() || (i < a.size() && a[i] <= b[j]);
    c[k] = from_a ? a[i++] : b[j++];
  }
}

__global__ void merge(const int* a, const int* b, int* c, int m, int n) {
  __shared__ int a_slots[TILE];
  __shared__ int b_slots[TILE];
  __shared__ int cuts[2];

  // Two threads search global memory for the ends of the block's parts, and tell the others.
  int k_begin = blockIdx.x * STRETCH;
  int k_end = min(k_begin + STRETCH, m + n);
  if (threadIdx.x < 2) cuts[threadIdx.x] = co_rank(threadIdx.x == 0 ? k_begin : k_end, a, m, b, n);
  __syncthreads();
  Ring a_ring{a_slots, a + cuts[0], cuts[1] - cuts[0]};
  Ring b_ring{b_slots, b + (k_begin - cuts[0]), k_end - k_begin - a_ring.length};

  for (int k = k_begin; k < k_end; k += TILE) {
    int outputs = min(TILE, k_end - k);
    a_ring.refill();
    b_ring.refill();

    int begin = threadIdx.x * PIECE;
    if (begin < outputs) merge_piece(a_ring, b_ring, c + k, begin, min(begin + PIECE, outputs));

    // TODO: Move each ring on by the number of keys that this round took from it.

    // TODO: Put barriers where the threads of this loop must wait for each other.
  }
}

extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  int blocks = (m + n + STRETCH - 1) / STRETCH;
  merge<<<blocks, THREADS>>>(a, b, c, m, n);
}
