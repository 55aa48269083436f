// The short-range potential. The atoms are sorted into bins as wide as the cutoff, so that each
// point needs only the nine bins around it.

constexpr int THREADS = 256;

// A bin's atoms are sorted[start] to sorted[start + size - 1].
struct Bin {
  int start, size;
};

struct Bins {
  Bin* all;
  int columns, rows;
  float side;

  __device__ int2 around(float x, float y) const { return {int(x / side), int(y / side)}; }
  __device__ Bin& at(int2 place) const { return all[place.y * columns + place.x]; }
};

// What an atom adds to the point (x, y, 0).
__device__ float contribution(float4 atom, float x, float y, float cutoff) {
  float dx = x - atom.x;
  float dy = y - atom.y;
  float square = dx * dx + dy * dy + atom.z * atom.z;
  if (square >= cutoff * cutoff) return 0.0f;
  float fade = 1.0f - square * (1.0f / (cutoff * cutoff));
  return atom.w * rsqrtf(square) * fade * fade;
}

__global__ void count_atoms(const float4* atoms, Bins bins, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins.at(bins.around(atoms[i].x, atoms[i].y)).size, 1);
}

// The bins may lie in any order, so no scan is needed. Each is left empty, for place_atoms to fill.
__global__ void reserve(Bins bins, int* used) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < bins.columns * bins.rows) bins.all[i] = {atomicAdd(used, bins.all[i].size), 0};
}

__global__ void place_atoms(const float4* atoms, Bins bins, float4* sorted, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float4 atom = atoms[i];
  Bin& bin = bins.at(bins.around(atom.x, atom.y));
  sorted[bin.start + atomicAdd(&bin.size, 1)] = atom;
}

__global__ void gather(const float4* sorted, Bins bins, float* potential, int width, int height,
                       float spacing, float cutoff) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  float x = column * spacing;
  float y = row * spacing;

  int2 home = bins.around(x, y);
  float sum = 0.0f;
  for (int by = max(home.y - 1, 0); by <= min(home.y + 1, bins.rows - 1); ++by) {
    for (int bx = max(home.x - 1, 0); bx <= min(home.x + 1, bins.columns - 1); ++bx) {
      Bin bin = bins.at({bx, by});
      for (int i = 0; i < bin.size; ++i) sum += contribution(sorted[bin.start + i], x, y, cutoff);
    }
  }
  potential[row * width + column] = sum;
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing, float cutoff) {
  Bins bins{nullptr, int(width * spacing / cutoff) + 1, int(height * spacing / cutoff) + 1, cutoff};
  int bin_count = bins.columns * bins.rows;
  float4* sorted;
  int* used;
  cudaMalloc(&bins.all, sizeof(Bin) * bin_count);
  cudaMalloc(&sorted, sizeof(float4) * count);
  cudaMalloc(&used, sizeof(int));
  cudaMemset(bins.all, 0, sizeof(Bin) * bin_count);
  cudaMemset(used, 0, sizeof(int));

  const float4* unsorted = reinterpret_cast<const float4*>(atoms);
  int atom_blocks = (count + THREADS - 1) / THREADS;
  count_atoms<<<atom_blocks, THREADS>>>(unsorted, bins, count);
  reserve<<<(bin_count + THREADS - 1) / THREADS, THREADS>>>(bins, used);
  place_atoms<<<atom_blocks, THREADS>>>(unsorted, bins, sorted, count);

  // A warp covers a compact patch, so that its lanes mostly want the same bins.
  dim3 blocks((width + 7) / 8, (height + 7) / 8);
  gather<<<blocks, dim3(8, 8)>>>(sorted, bins, potential, width, height, spacing, cutoff);

  cudaFree(bins.all);
  cudaFree(sorted);
  cudaFree(used);
}
