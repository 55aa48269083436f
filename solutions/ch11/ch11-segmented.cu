// A segmented inclusive scan: an ordinary scan of pairs, with an operator that stops at heads.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;

struct Stretch {
  int sum;  // since the last head, or of all the elements if there is none
  int has_head;
};

__device__ Stretch join(Stretch earlier, Stretch later) {
  if (later.has_head) return later;
  return {earlier.sum + later.sum, earlier.has_head};
}

__device__ Stretch warp_scan(Stretch own) {
  int lane = threadIdx.x % WARP;
  for (int offset = 1; offset < WARP; offset *= 2) {
    Stretch below = {__shfl_up_sync(0xffffffff, own.sum, offset),
                     __shfl_up_sync(0xffffffff, own.has_head, offset)};
    if (lane >= offset) own = join(below, own);
  }
  return own;
}

// Each thread gets the stretch from the start of the tile up to and including its own element.
__device__ Stretch block_scan(Stretch own) {
  __shared__ Stretch warp_totals[WARPS];
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  own = warp_scan(own);
  if (lane == WARP - 1) warp_totals[warp] = own;
  __syncthreads();

  if (warp == 0) {
    Stretch total = warp_scan(lane < WARPS ? warp_totals[lane] : Stretch{0, 0});
    if (lane < WARPS) warp_totals[lane] = total;
  }
  __syncthreads();

  return warp > 0 ? join(warp_totals[warp - 1], own) : own;
}

// Past the end comes the identity.
__device__ Stretch element(const int* input, const unsigned char* heads, int i, int n) {
  return i < n ? Stretch{input[i], heads[i]} : Stretch{0, 0};
}

__global__ void summarise(const int* input, const unsigned char* heads, int* tile_sums,
                          unsigned char* tile_heads, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  Stretch tile = block_scan(element(input, heads, i, n));
  if (threadIdx.x == THREADS - 1) {
    tile_sums[blockIdx.x] = tile.sum;
    tile_heads[blockIdx.x] = tile.has_head;
  }
}

// carries[b] is the running sum at the last element of tile b. input and output may be one array.
__global__ void scan_tiles(const int* input, const unsigned char* heads, const int* carries,
                           int* output, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  Stretch so_far = block_scan(element(input, heads, i, n));
  // The carry reaches only the elements before the tile's first head.
  if (blockIdx.x > 0 && !so_far.has_head) so_far.sum += carries[blockIdx.x - 1];
  if (i < n) output[i] = so_far.sum;
}

extern "C" void solve(const int* input, const unsigned char* heads, int* output, int n) {
  int tiles = (n + THREADS - 1) / THREADS;
  int* carries = nullptr;
  unsigned char* tile_heads = nullptr;
  cudaMalloc(&carries, tiles * sizeof(int));
  cudaMalloc(&tile_heads, tiles);

  if (tiles > 1) {
    summarise<<<tiles, THREADS>>>(input, heads, carries, tile_heads, n);
    solve(carries, tile_heads, carries, tiles);  // The tiles' pairs are a segmented scan too.
  }
  scan_tiles<<<tiles, THREADS>>>(input, heads, carries, output, n);

  cudaFree(carries);
  cudaFree(tile_heads);
}
