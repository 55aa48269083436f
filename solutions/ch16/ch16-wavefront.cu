// Local alignment in one launch. A warp walks down a strip of the table. In each step a lane
// computes a patch of cells, one patch behind the lane on its left. Strips follow each other in the
// same way, and hand their last column over through global memory.

constexpr int MATCH = 3;
constexpr int MISMATCH = -4;
constexpr int GAP = -5;

constexpr int WARP = 32;
constexpr int PATCH = 4;             // rows and columns
constexpr int STRIP = WARP * PATCH;  // columns
constexpr int RING = 2 * STRIP;      // more rows than lie between the first lane and the last
constexpr int NOT_YET = -1;

// What a lane carries from one patch to the one below.
struct Borders {
  int above[PATCH];
  int corner;
};

// side comes in as the column left of the patch, and goes out as the patch's last column.
__device__ void fill_patch(int (&patch)[PATCH][PATCH], Borders& borders, int (&side)[PATCH],
                           const int* row_letters, const int (&column_letters)[PATCH]) {
#pragma unroll
  for (int r = 0; r < PATCH; ++r) {
    int diagonal = borders.corner;
    int left = borders.corner = side[r];
#pragma unroll
    for (int c = 0; c < PATCH; ++c) {
      int above = borders.above[c];
      int paired = diagonal + (row_letters[r] == column_letters[c] ? MATCH : MISMATCH);
      left = max(max(paired, 0), max(above, left) + GAP);
      patch[r][c] = borders.above[c] = left;
      diagonal = above;
    }
    side[r] = left;
  }
}

__device__ void store_patch(const int (&patch)[PATCH][PATCH], int* scores, int m, int n, int row,
                            int column) {
  int* first = scores + row * n + column;
  if (n % PATCH == 0 && row + PATCH <= m) {
#pragma unroll
    for (int r = 0; r < PATCH; ++r) {
      *reinterpret_cast<int4*>(first + r * n) = {patch[r][0], patch[r][1], patch[r][2],
                                                 patch[r][3]};
    }
    return;
  }
#pragma unroll
  for (int r = 0; r < PATCH; ++r) {
#pragma unroll
    for (int c = 0; c < PATCH; ++c) {
      if (row + r < m && column + c < n) first[r * n + c] = patch[r][c];
    }
  }
}

// seams holds the last column of each strip, `height` apart. A score is its own ready flag.
__global__ void fill_strips(const unsigned char* __restrict__ a,
                            const unsigned char* __restrict__ b, int* scores, int m, int n,
                            volatile int* seams, int height, int* ticket) {
  __shared__ __align__(16) int letters[RING];
  __shared__ __align__(16) int incoming[WARP];
  int lane = threadIdx.x;

  // Strips are numbered as their blocks start, so that none waits for a block that has not.
  int strip = __shfl_sync(0xffffffff, lane == 0 ? atomicAdd(ticket, 1) - NOT_YET : 0, 0);
  int column = strip * STRIP + lane * PATCH;
  int column_letters[PATCH];
#pragma unroll
  for (int c = 0; c < PATCH; ++c) column_letters[c] = column + c < n ? b[column + c] : 0;

  Borders borders = {};
  int side[PATCH] = {};
  // Lane 0 is at row `front`, and the last lane must reach the bottom too.
  for (int front = 0; front < m + STRIP - PATCH; front += PATCH) {
    if (front % WARP == 0 && front < m) {
      // The warp fetches what its next 32 rows need. Rows past the end are computed, never stored.
      int i = min(front + lane, m - 1);
      int letter = a[i];
      int score = 0;
      if (strip > 0) {
        do {
          score = seams[(strip - 1) * height + i];
        } while (score == NOT_YET);
      }
      __syncwarp();
      letters[(front + lane) % RING] = letter;
      incoming[lane] = score;
      __syncwarp();
    }

#pragma unroll
    for (int r = 0; r < PATCH; ++r) {
      int from_strip = incoming[front % WARP + r];
      int from_lane = __shfl_up_sync(0xffffffff, side[r], 1);
      side[r] = lane == 0 ? from_strip : from_lane;
    }

    int row = front - lane * PATCH;
    if (row >= 0 && row < m && column < n) {
      int patch[PATCH][PATCH];
      fill_patch(patch, borders, side, &letters[row % RING], column_letters);
      if (lane == WARP - 1) {
#pragma unroll
        for (int r = 0; r < PATCH; ++r) seams[strip * height + row + r] = side[r];
      }
      store_patch(patch, scores, m, n, row, column);
    }
  }
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  int strips = (n + STRIP - 1) / STRIP;
  int height = (m + PATCH - 1) / PATCH * PATCH;

  // The ticket lies after the seams, and starts as NOT_YET like them: every byte of -1 is 0xff.
  int* seams;
  size_t bytes = (strips * height + 1) * sizeof(int);
  cudaMallocAsync(&seams, bytes, 0);
  cudaMemsetAsync(seams, 0xff, bytes);
  fill_strips<<<strips, WARP>>>(a, b, scores, m, n, seams, height, seams + strips * height);
  cudaFreeAsync(seams, 0);
}
