// Divergence, calls, barriers and the state spaces.
#include "expect.cuh"

__host__ __device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__host__ __device__ __noinline__ void add_depths(int* callers, int depth) {
  int own[3] = {depth, depth, depth};
  if (depth > 0) add_depths(own, depth - 1);
  callers[depth % 3] += own[0] + own[1] + own[2];
}

struct Record {
  char tag;
  double weight;
  short parts[3];
};

__host__ __device__ __noinline__ Record changed(Record record, int i) {
  record.parts[i % 3] += record.tag;
  record.weight *= i;
  return record;
}

__host__ __device__ int tangled(int seed) {
  unsigned x = seed;
  for (int i = 0; i < seed % 7 + 3; ++i) {
    switch ((x >> 3) % 9) {
      case 0:
        x = x * 3 + 1;
        break;
      case 1:
        x ^= 0x55;
        continue;
      case 2:
        if (x & 1) return x + i;
        [[fallthrough]];
      case 3:
        while (x % 5 != 0) x += 3;
        break;
      case 4:
        goto done;
      case 5:
        x += fibonacci(x % 6);
        break;
      default:
        x = x * 7 + i;
    }
    x += 11;
  }
  x *= 2;
done:
  int sums[3] = {};
  add_depths(sums, seed % 5);
  const Record record = changed({-3, 1.5, {1, 2, 3}}, seed);
  return x + sums[0] + 2 * sums[1] + 3 * sums[2] + record.parts[1] + int(record.weight);
}

__global__ void run_tangled(int* out) {
  out[threadIdx.x] = tangled(threadIdx.x);
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
};
struct Stick : Shape {
  __device__ int area() const override { return 0; }
};

__global__ void make_shapes(Shape** shapes) {
  const int i = threadIdx.x;
  shapes[i] = i % 3 == 0 ? static_cast<Shape*>(new Stick) : new Square(i);
}

__device__ int twice(int x) {
  return 2 * x;
}
__device__ int negated(int x) {
  return -x;
}
__device__ int (*functions[2])(int) = {twice, negated};

__global__ void use_shapes(Shape** shapes, int* out) {
  out[threadIdx.x] = functions[threadIdx.x % 2](shapes[threadIdx.x]->area());
  delete shapes[threadIdx.x];
}

__device__ int table[4] = {10, 20, 30};
__device__ int* pointer_into_table = &table[1];
__constant__ short weights[3] = {-1, 2, -3};

__device__ __noinline__ int read(const int* anywhere) {
  return *anywhere;
}

__global__ void generic_pointers(int* out) {
  __shared__ int fixed[32];
  extern __shared__ int first_name[];
  extern __shared__ unsigned second_name[];
  int own = 7;
  fixed[threadIdx.x] = 100 + threadIdx.x;
  second_name[threadIdx.x] = 200 + threadIdx.x;
  __syncthreads();
  const int* places[4] = {&own, &fixed[5], &first_name[6], pointer_into_table};
  const int* place = places[threadIdx.x % 4];
  out[threadIdx.x] = read(place) * weights[threadIdx.x % 3] + 1000 * __isShared(place);
}

__global__ void meet_from_branches(int* out) {
  const int lane = threadIdx.x;
  int got;
  if (lane % 2 == 0) {
    got = __shfl_xor_sync(~0U, lane * 10, 1);
  } else {
    got = -__shfl_xor_sync(~0U, lane * 100, 1);
  }
  out[lane] = got;
}

__global__ void reconverge(const int* limit, unsigned* masks) {
  if (threadIdx.x >= 24) return;
  if (threadIdx.x % 2 == 0) {
    for (int i = 0; i < threadIdx.x; ++i) {
      if (atomicAdd(&masks[32], 1) > *limit) return;
    }
  }
  masks[threadIdx.x] = __activemask();
}

__global__ void barriers(int* out) {
  __shared__ int handed[32];
  if (threadIdx.x >= 80) return;
  const int odd = __syncthreads_count(threadIdx.x % 2);
  if (threadIdx.x < 32) {
    handed[threadIdx.x] = threadIdx.x + odd;
    asm volatile("bar.arrive 3, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 3, 64;" ::: "memory");
    out[threadIdx.x - 32] = handed[63 - threadIdx.x];
  }
}

__global__ void indices(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[block * 105 + thread] += 1 + lane;
}

int main() {
  Array<int> out(105 * 24);
  indices<<<dim3(2, 3, 4), dim3(3, 5, 7)>>>(out);
  EXPECT(for_all(105 * 24, [&](int i) { return out[i] == 1 + i % 105 % 32; }));

  run_tangled<<<1, 200>>>(out);
  EXPECT(for_all(200, [&](int i) { return out[i] == tangled(i); }));

  Array<Shape*> shapes(40);
  make_shapes<<<1, 40>>>(shapes);
  use_shapes<<<1, 40>>>(shapes, out);
  EXPECT(for_all(40, [&](int i) { return out[i] == (i % 3 ? i * i : 0) * (i % 2 ? -1 : 2); }));

  generic_pointers<<<1, 32, 128>>>(out);
  const int values[4] = {7, 105, 206, 20};
  const int factors[3] = {-1, 2, -3};
  EXPECT(for_all(32, [&](int i) {
    return out[i] == values[i % 4] * factors[i % 3] + (i % 4 == 1 || i % 4 == 2 ? 1000 : 0);
  }));

  meet_from_branches<<<1, 32>>>(out);
  EXPECT(for_all(32, [&](int i) { return out[i] == (i ^ 1) * (i % 2 ? -10 : 100); }));

  Array<unsigned> masks(33);
  out[0] = 1000;
  reconverge<<<1, 32>>>(out, masks);
  EXPECT(for_all(24, [&](int i) { return masks[i] == 0xffffff; }));

  barriers<<<1, 128>>>(out);
  EXPECT(for_all(32, [&](int i) { return out[i] == 31 - i + 40; }));
  return passed();
}
