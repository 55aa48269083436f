// Local alignment in two launches. The first runs the wave through the table, but stores only the
// seams between tiles, which keeps its steps short. The second then fills all tiles at once.

constexpr int MATCH = 3;
constexpr int MISMATCH = -4;
constexpr int GAP = -5;

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int COLUMNS = 4;              // of one lane
constexpr int ROWS = 2;                 // of one step of the wave
constexpr int STRIP = WARP * COLUMNS;   // a tile's width
constexpr int BAND = WARP;              // and its height
constexpr int LAG = (WARP - 1) * ROWS;  // rows between the first lane and the last
constexpr int RING = 2 * WARP * ROWS;   // at least LAG + BAND
constexpr int LEAD = 5 * ROWS;          // rows that take about as long as a load
constexpr int STRIPS_PER_BLOCK = 4;     // when the tiles are filled
constexpr int NOT_YET = -1;
constexpr int NO_LETTER = -1;

struct Table {
  const unsigned char* a;
  const unsigned char* b;
  int m, n;
  int strips;
  int height;         // m, and room for the rows that the last lane walks above and below the table
  int* last_columns;  // of each strip. A score is its own ready flag.
  int4* last_rows;    // of each band, with COLUMNS scores for each lane of each strip

  __device__ int* last_column(int strip) const { return last_columns + strip * height + LAG; }
  __device__ int4* last_row(int band, int strip) const {
    return last_rows + (band * strips + strip) * WARP;
  }
};

// A lane's columns, and the latest row of their scores.
struct Columns {
  int letters[COLUMNS];
  int scores[COLUMNS] = {};
  int corner = 0;  // the score on their left

  __device__ Columns(const Table& table, int first) {
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) letters[c] = first + c < table.n ? table.b[first + c] : 0;
  }

  // Goes down a row, given its letter and the score on its left. Returns its last score.
  __device__ int advance(int letter, int left) {
    int diagonal = corner;
    corner = left;
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) {
      int paired = diagonal + (letter == letters[c] ? MATCH : MISMATCH);
      diagonal = scores[c];
      // These are max(x + y, z), and with "relu" at least 0. From Hopper on, each is one
      // instruction.
      int from_above = __viaddmax_s32_relu(scores[c], GAP, paired);
      left = scores[c] = __viaddmax_s32(left, GAP, from_above);
    }
    return left;
  }

  __device__ int4 quad() const { return {scores[0], scores[1], scores[2], scores[3]}; }
};

// A warp walks down a strip, with each lane one step behind the lane on its left. Strips follow
// each other in the same way. Above the table no letter matches, so the scores there stay 0.
__global__ void __launch_bounds__(WARP) find_seams(Table table, int* ticket) {
  __shared__ __align__(16) int letters[RING];
  __shared__ __align__(16) int incoming[BAND];
  int lane = threadIdx.x;
  for (int i = lane; i < RING; i += WARP) letters[i] = NO_LETTER;

  // Strips are numbered as their blocks start, so that none waits for a block that has not.
  int strip = __shfl_sync(ALL_LANES, lane == 0 ? atomicAdd(ticket, 1) - NOT_YET : 0, 0);
  volatile int* seam_in = table.last_column(strip - 1);
  volatile int* seam_out = table.last_column(strip);
  Columns columns(table, strip * STRIP + lane * COLUMNS);
  int side[ROWS] = {};

  // Each lane fetches for one row of the next band. Rows past the end repeat the last one.
  int next = min(lane, table.m - 1);
  int letter = table.a[next];
  int score = strip > 0 ? NOT_YET : 0;

  // Lane 0 is in the band that begins at `top`, and the last lane must reach the bottom too.
  for (int top = 0; top < table.m + LAG; top += BAND) {
    while (score == NOT_YET) score = seam_in[next];
    __syncwarp();
    letters[(top + lane) % RING] = letter;
    incoming[lane] = score;
    __syncwarp();
    next = min(top + BAND + lane, table.m - 1);
    letter = table.a[next];

    // In one of the coming steps, this lane finishes a band.
    int finished = (top + BAND - lane * ROWS) / BAND - 1;
    bool is_needed = finished >= 0 && (finished + 1) * BAND < table.m;
    int last_step = is_needed ? (lane * ROWS + BAND - ROWS) % BAND : -1;
    int4* row_out = table.last_row(max(finished, 0), strip) + lane;

#pragma unroll
    for (int step = 0; step < BAND; step += ROWS) {
      // Asked for this early, the answer is here when the next band begins.
      if (step == BAND - LEAD && strip > 0) score = seam_in[next];

      const int* row_letters = &letters[(top + step - lane * ROWS) & (RING - 1)];
#pragma unroll
      for (int r = 0; r < ROWS; ++r) {
        int from_strip = incoming[step + r];
        int from_lane = __shfl_up_sync(ALL_LANES, side[r], 1);
        side[r] = columns.advance(row_letters[r], lane == 0 ? from_strip : from_lane);
        if (lane == WARP - 1) seam_out[top - LAG + step + r] = side[r];
      }
      if (step == last_step) *row_out = columns.quad();
    }
  }
}

// A warp fills a tile row by row, so that its stores are coalesced. Each lane first leaves out the
// lanes on its left. All that can come from them is a run of gaps, and a scan finds the best.
__global__ void fill_tiles(Table table, int* scores) {
  int lane = threadIdx.x;
  int strip = blockIdx.x * STRIPS_PER_BLOCK + threadIdx.y;
  int band = blockIdx.y;
  if (strip >= table.strips) return;
  int column = strip * STRIP + lane * COLUMNS;

  Columns columns(table, column);
  if (band > 0) {
    const int* above = &table.last_row(band - 1, strip)[lane].x;
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) columns.scores[c] = above[c];
    if (column > 0) columns.corner = above[-1];
  }
  int top = band * BAND;
  int rows = min(BAND, table.m - top);
  int letter = lane < rows ? table.a[top + lane] : 0;
  int seam = lane < rows && strip > 0 ? table.last_column(strip - 1)[top + lane] : 0;

  for (int r = 0; r < rows; ++r) {
    int from_strip = __shfl_sync(ALL_LANES, seam, r);
    int last = columns.advance(__shfl_sync(ALL_LANES, letter, r), lane == 0 ? from_strip : 0);
    // A lane with no partner gets its own score, which loses to itself.
    for (int offset = 1; offset < WARP; offset *= 2) {
      last = max(last, __shfl_up_sync(ALL_LANES, last, offset) + offset * COLUMNS * GAP);
    }
    int from_lane = __shfl_up_sync(ALL_LANES, last, 1);
    if (lane > 0) columns.corner = from_lane;

    int* place = scores + (top + r) * table.n + column;
    bool is_aligned = table.n % COLUMNS == 0;
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) {
      columns.scores[c] = max(columns.scores[c], columns.corner + (c + 1) * GAP);
      if (!is_aligned && column + c < table.n) place[c] = columns.scores[c];
    }
    if (is_aligned && column < table.n) *reinterpret_cast<int4*>(place) = columns.quad();
  }
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  int strips = (n + STRIP - 1) / STRIP;
  int bands = (m + BAND - 1) / BAND;
  Table table{a, b, m, n, strips, LAG + m + BAND};

  // The ticket lies after the columns, and starts as NOT_YET like them: every byte of -1 is 0xff.
  int words = strips * table.height;
  cudaMallocAsync(&table.last_columns, (words + 1) * sizeof(int), 0);
  cudaMemsetAsync(table.last_columns, 0xff, (words + 1) * sizeof(int));
  cudaMallocAsync(&table.last_rows, bands * strips * WARP * sizeof(int4), 0);

  find_seams<<<strips, WARP>>>(table, table.last_columns + words);
  dim3 blocks((strips + STRIPS_PER_BLOCK - 1) / STRIPS_PER_BLOCK, bands);
  fill_tiles<<<blocks, dim3(WARP, STRIPS_PER_BLOCK)>>>(table, scores);
  cudaFreeAsync(table.last_columns, 0);
  cudaFreeAsync(table.last_rows, 0);
}
