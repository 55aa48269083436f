// A segmented inclusive scan. The lesson is in ch11-segmented.md, beside this file.

constexpr int THREADS = 256;

struct Stretch {
  int sum;  // since the last head, or of all the elements if there is none
  int has_head;
};

__device__ Stretch join(Stretch earlier, Stretch later) {
  // TODO: Describe the two stretches as one.
  return later;
}

// TODO: Write a block-wide scan of stretches, for both kernels to use.

__global__ void summarise(const int* input, const unsigned char* heads, int* tile_sums,
                          unsigned char* tile_heads, int n) {
  // TODO: Store the pair that describes this block's tile of THREADS elements.
}

// carries[b] is the running sum at the last element of tile b. input and output may be one array.
__global__ void scan_tiles(const int* input, const unsigned char* heads, const int* carries,
                           int* output, int n) {
  // TODO: Scan this block's tile, with the carry of the tile before it if there is one.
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
