// Right answers that a careless grader would fail.
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

TEST_ON_BOTH("streams, iostream, a main, asynchronous allocation and printing all pass") {
  const Ran ran = Desk().check("ch10-reduction",
                               reduction(R"(
    if ((size_t)input % 256 != 0 || (size_t)output % 256 != 0) return;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    float* total;
    cudaMallocAsync(&total, 4, stream);
    cudaMemsetAsync(total, 0, 4, stream);
    add_up<<<64, 128, 0, stream>>>(input, total, n);
    cudaMemcpyAsync(output, total, 4, cudaMemcpyDeviceToDevice, stream);
    cudaFreeAsync(total, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    std::cout << "n is " << n << std::endl;)",
                                         "#include <iostream>\nint main() { return 1; }"),
                               {"--device", device});
  CHECK(ran.verdict() == "pass");
  CHECK(ran.status == 0);
  CHECK(ran.at("/results/0/output") == "n is 1\n");
}

TEST_ON_BOTH("a result that passes through a __managed__ variable passes") {
  const std::string source =
      reduction(R"(
    sum();
    keep<<<1, 1>>>(output);
    cudaDeviceSynchronize();
    const float result = total;
    cudaMemcpy(output, &result, 4, cudaMemcpyHostToDevice);)",
                "__managed__ float total; __global__ void keep(float* x) { total = *x; }");
  CHECK(Desk().check("ch10-reduction", source, {"--device", device}).verdict() == "pass");
}

TEST_ON_BOTH("one thread doing everything is slow, but right") {
  const Desk desk;
  const fs::path file = desk.write("answer.cu", R"(
    __global__ void alone(const float* input, float* output, int n) {
      float total = 0;
      for (int i = 0; i < n; ++i) total += input[i];
      *output = total;
    }
    extern "C" void solve(const float* input, float* output, int n) { alone<<<1, 1>>>(input, output, n); })");
  const Ran ran = desk.run({"check", "ch10-reduction", "--file", file, "--device", device});
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.out, "Not run (");
  CHECK_CONTAINS(ran.out, "n = 67,108,864");
}

TEST_ON_BOTH("printing for every element passes, without the sizes that would flood") {
  const Ran ran =
      Desk().check("ch10-reduction",
                   reduction("for (int i = 0; i < n; ++i) printf(\"element %d\\n\", i); sum();"),
                   {"--device", device});
  CHECK(ran.verdict() == "pass");
  CHECK_CONTAINS(ran.out, "would print too much");
}

TEST_ON_BOTH("a fault in one exercise does not spoil the next") {
  const Desk desk;
  desk.write("ch10-reduction.cu", reduction("add_up<<<1, 32>>>(nullptr, output, n);"));
  fs::copy(source_root / "solutions/ch02/ch02-vector-add.cu", desk.path());
  const Ran ran = desk.run(
      {"check", "ch10-reduction", "ch02-vector-add", "--json", "--no-timing", "--device", device});
  CHECK_CONTAINS(ran.causes(), "out-of-bounds");
  CHECK(ran.failed_cases() == 1);
  CHECK(ran.at("/results/1/verdict") == "pass");
  CHECK(ran.status == 1);
}

TEST_ON_BOTH("a solution's times fit together as documented") {
  const Ran ran =
      Desk().run({"check", "ch10-reduction", "--solution", "--json", "--device", device});
  REQUIRE(ran.verdict() == "pass");
  CHECK(ran.at("/results/0/findings") == "[]");
  CHECK(ran.at("/results/0/device") == (device == "gpu" ? "gpu" : "simulator"));
  CHECK(ran.at("/results/0/speedup/estimated") == (device == "gpu" ? "false" : "true"));
  CHECK(ran.number("/results/0/kernels/0/global_load_sectors") > 0);
  const auto seconds = [&](const std::string& name) {
    return ran.number("/results/0/speedup/seconds/" + name);
  };
  const double whole = seconds("serial") + seconds("cpu");
  CHECK(ran.number("/results/0/speedup/kernel") == Approx(seconds("cpu") / seconds("gpu")));
  CHECK(ran.number("/results/0/amdahl/overall") ==
        Approx(whole / (seconds("serial") + seconds("gpu"))));
  CHECK(ran.number("/results/0/amdahl/ceiling") == Approx(whole / seconds("serial")));
  CHECK(ran.number("/results/0/amdahl/with_transfers") ==
        Approx(whole / (seconds("serial") + seconds("in") + seconds("gpu") + seconds("out"))));
}

TEST_CASE("an instruction that the simulator lacks gives ungraded, at its line") {
  const Ran ran = Desk().check("ch10-reduction",
                               reduction("odd<<<1, 1>>>(); sum();",
                                         "__global__ void odd() { asm volatile(\"pmevent 1;\"); }"),
                               {"--device", "sim"});
  CHECK(ran.verdict() == "ungraded");
  CHECK(ran.status == 3);
  CHECK_CONTAINS(ran.at("/results/0/obstacle/cause"), "pmevent");
  CHECK_CONTAINS(ran.at("/results/0/obstacle/cause"), "line 10");
}

TEST_CASE("a leak at the benchmark size still passes (GPU)") {
  require_gpu();
  const Desk desk;
  const fs::path file = desk.write(
      "answer.cu", reduction("void* lost; if (cudaMalloc(&lost, 12ull * n)) exit(1); sum();"));
  CHECK(desk.run({"check", "ch10-reduction", "--file", file, "--device", "gpu"}).status == 0);
}

TEST_CASE(
    "code that is quadratic on some data passes without the larger sizes, unlike an endless loop") {
  const auto check = [](const std::string& turns) {
    return Desk().check("ch10-reduction", reduction("sum(); dawdle<<<1, 1>>>(" + turns + ");", R"(
      __global__ void dawdle(long turns) { for (volatile long i = 0; i < turns; i = i + 1) {} })"),
                        {"--device", "sim"});
  };
  const Ran slow = check("n % 2 * (1L * n * n / 2000)");
  CHECK(slow.verdict() == "pass");
  CHECK_CONTAINS(slow.at("/results/0/cases"), "would take too long");
  CHECK(check("n > 20000 ? 1L << 60 : 0").causes() == "timeout instruction-limit\n");
}

TEST_CASE("an endless loop fails at a size where slow code would be excused") {
  // The smaller sizes take enough turns for quadratic growth to explain the limit.
  const auto check = [](const std::string& loop) {
    return Desk().check("ch10-reduction",
                        reduction("sum(); dawdle<<<1, 1>>>(input, n, n > 20000 ? 0 : 1);", R"(
      __device__ float sink;
      __global__ void dawdle(const float* input, int n, int step) {
        float total = 0;
        )" + loop + R"( total += input[i % n] * input[i % n] + 1;
        sink = total;
      })"),
                        {"--device", "sim"});
  };
  const Ran slow = check("for (long i = 0; i < (step ? n : 1L << 40); ++i)");
  CHECK(slow.verdict() == "pass");
  CHECK_CONTAINS(slow.at("/results/0/cases"), "would take too long");
  for (const char* loop : {"for (int i = 0; i < n; i += i < 20000)",
                           "for (unsigned short i = 0; i < (step ? n : 4 * n); ++i)"}) {
    INFO(loop);
    const Ran endless = check(loop);
    CHECK(endless.causes() == "timeout endless-loop\n");
    CHECK(endless.at("/results/0/findings/0/line") == "14");
  }
}
