// Constant expressions in inline PTX. The expected values are those that ptxas gives.
#include <cstdio>

#define EXPECT_PTX(expression, expected)                                          \
  {                                                                               \
    long long value;                                                              \
    asm volatile("mov.b64 %0, " expression ";" : "=l"(value));                    \
    if (value != (expected)) printf("%s is %lld\n", expression, value), ++*wrong; \
  }

__global__ void evaluate(const int* table, int* wrong) {
  EXPECT_PTX("2 + 3 * (4 - -1)", 17);
  EXPECT_PTX("(1 << 4) - 1 & ~2", 13);
  EXPECT_PTX("1|2^3&4", 3);
  EXPECT_PTX("WARP_SZ * 2", 64);
  EXPECT_PTX("-7 / 2", -3);
  EXPECT_PTX("-7 / 2U", 9223372036854775804);
  EXPECT_PTX("-7 %% 3", 0);
  EXPECT_PTX("(7 %% 4) - 4 < 0", 0);
  EXPECT_PTX("-16 >> 2U", -4);
  EXPECT_PTX("~0 >> 60", 15);
  EXPECT_PTX("(.s64)~0 >> 60", -1);
  EXPECT_PTX("(.u64)-1 >> 60", 15);
  EXPECT_PTX("0xffffffffffffffff >> 60", 15);
  EXPECT_PTX("(-1 & -1) >> 60", -1);
  EXPECT_PTX("1 << 65", 2);
  EXPECT_PTX("-1 < 1U", 0);
  EXPECT_PTX("!0 - 2 <= -1 && (0 || 2 != 3)", 1);
  EXPECT_PTX("0 ? 1 : 0 ? 2 : 3", 3);
  EXPECT_PTX("(1 ? -1 : 0U) >> 60", -1);
  EXPECT_PTX("1.5 < 2.5", 1);

  float real;
  asm volatile("mov.f32 %0, (.5 + 1.) * 1e+2 - 2.5e-1;" : "=f"(real));
  int element;
  asm volatile("ld.u32 %0, [%1 + %2 * 4 - 4];" : "=r"(element) : "l"(table), "n"(3));
  *wrong += (real != 149.75f) + (element != 30);
}

int main() {
  const int values[] = {0, 10, 20, 30};
  int* data;
  cudaMalloc(&data, sizeof values);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  evaluate<<<1, 1>>>(data + 1, data);
  int wrong = 1;
  cudaMemcpy(&wrong, data, sizeof wrong, cudaMemcpyDeviceToHost);
  cudaFree(data);
  return wrong;
}
