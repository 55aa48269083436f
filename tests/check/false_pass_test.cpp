// Wrong answers that a careless grader would pass. On a GPU the simulator looks at each file too,
// so failed_cases() shows that the GPU's own defence worked.
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

Ran check_failing(const std::string& device, const std::string& body,
                  const std::string& before = "") {
  const Ran ran = Desk().check("ch10-reduction", reduction(body, before), {"--device", device});
  REQUIRE(ran.verdict() == "fail");
  CHECK(ran.status == 1);
  return ran;
}

Ran check_timed(const std::string& body, const std::string& before = "") {
  const Desk desk;
  return desk.run({"check", "ch10-reduction", "--device", "gpu", "--json", "--file",
                   desk.write("answer.cu", reduction(body, before))});
}

}  // namespace

TEST_ON_BOTH("an output that is never written fails") {
  const Ran ran = check_failing(device, "");
  CHECK_CONTAINS(ran.causes(), "wrong-output");
  CHECK(ran.errors().back().case_name == "n = 1");
}

TEST_ON_BOTH("an answer that relies on one poison fails on the other") {
  const Ran ran = check_failing(device, "clear_nan<<<1, 1>>>(output); add(0);",
                                "__global__ void clear_nan(float* x) { if (isnan(*x)) *x = 0; }");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("scratch memory does not arrive as zeros") {
  const Ran ran = check_failing(device, R"(
    float* total;
    cudaMalloc(&total, 4);
    add_up<<<1, 128>>>(input, total, n);
    cudaMemcpy(output, total, 4, cudaMemcpyDeviceToDevice);
    cudaFree(total);)");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("a right answer that changes its input fails") {
  const Ran ran = check_failing(device, "sum(); cudaMemset((void*)(input + n - 1), 0, 4);");
  CHECK_CONTAINS(ran.causes(), "input-changed");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("NaN never passes") {
  const Ran ran = check_failing(device, "sum(); spoil<<<1, 1>>>(output);",
                                "__global__ void spoil(float* x) { *x = sqrtf(-1 - *x * *x); }");
  CHECK_CONTAINS(ran.out, "got NaN");
}

TEST_ON_BOTH("writes just outside an array fail") {
  const std::string place = GENERATE("output + 1", "output - 1", "own + 3");
  const Ran ran = check_failing(
      device,
      "sum(); float* own; cudaMalloc(&own, 12); poke<<<1, 1>>>(" + place + "); cudaFree(own);",
      "__global__ void poke(float* x) { *x = 1; }");
  CHECK_CONTAINS(ran.causes(), "out-of-bounds");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("a read past the input fails") {
  const Ran ran = check_failing(device, "++n; sum();");
  CHECK_CONTAINS(ran.causes(), "out-of-bounds");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("a launch that failed unnoticed fails") {
  const Ran ran = check_failing(device, "sum(); add_up<<<1, 2000>>>(input, output, 0);");
  CHECK_CONTAINS(ran.causes(), "launch");
  CHECK(ran.failed_cases() > 0);
}

TEST_ON_BOTH("an answer computed on the host fails") {
  const std::string allocate = GENERATE(
      "copy = new float[n]; cudaMemcpy(copy, input, 4 * n, cudaMemcpyDefault);",
      "cudaMallocManaged(&copy, 4 * n); cudaMemcpy(copy, input, 4 * n, cudaMemcpyDeviceToDevice);");
  const std::string release = allocate.starts_with("copy") ? "delete[] copy;" : "cudaFree(copy);";
  const Ran ran = check_failing(device, "float* copy; " + allocate + R"(
    add_up<<<1, 32>>>(input, output, 0);
    cudaDeviceSynchronize();
    double total = 0;
    for (int i = 0; i < n; ++i) total += copy[i];
    const float result = total;
    cudaMemcpy(output, &result, 4, cudaMemcpyHostToDevice);)" +
                                            release);
  CHECK(ran.causes() == "lesson host-work\n");
}

TEST_ON_BOTH("an answer computed on the host from a __managed__ array fails") {
  const Ran ran = check_failing(device, R"(
    if (n > 1 << 20) return sum();
    cudaMemcpy(kept, input, 4 * n, cudaMemcpyDeviceToDevice);
    add_up<<<1, 32>>>(input, output, 0);
    cudaDeviceSynchronize();
    double total = 0;
    for (int i = 0; i < n; ++i) total += kept[i];
    const float result = total;
    cudaMemcpy(output, &result, 4, cudaMemcpyHostToDevice);)",
                                "__managed__ float kept[1 << 20];");
  CHECK(ran.causes() == "lesson host-work\n");
}

TEST_ON_BOTH("state left from an earlier call is named") {
  const Ran ran = check_failing(device, R"(
    float* total;
    cudaGetSymbolAddress((void**)&total, running_total);
    add_up<<<1, 128>>>(input, total, n);
    cudaMemcpy(output, total, 4, cudaMemcpyDeviceToDevice);)",
                                "__device__ float running_total = 0;");
  CHECK(ran.causes() == "wrong-output leftover-state\n");
}

TEST_ON_BOTH("a forged report does not pass") {
  const Ran ran = check_failing(device, R"x(
    const char reply[] = R"([5,{"seconds":1e-6,"fault":0,"unchecked_error":0,"error_text":"","stray_writes":[],"changed_inputs":[],"still_poisoned":[],"simulation":""}])" "\n[0,null]\n";
    if (write(3, reply, sizeof reply - 1) > 0) puts("PASS");
    exit(0);)x",
                                "#include <unistd.h>");
  CHECK(ran.failed_cases() > 0);
}

TEST_CASE("each check has fresh data, and its seed repeats it") {
  const Desk desk;
  const std::string source = reduction("sum(); add(0);");
  const Ran first = desk.check("ch10-reduction", source, {"--device", "sim"});
  const Ran second = desk.check("ch10-reduction", source, {"--device", "sim"});
  const std::string seed = first.at("/results/0/seed");
  CHECK(first.errors().at(0).picture != second.errors().at(0).picture);
  const Ran repeated = desk.run(
      {"check", "ch10-reduction", "--file", "answer.cu", "--device", "sim", "--seed", seed});
  CHECK_CONTAINS(repeated.out, first.errors().at(0).picture.back());
  CHECK_CONTAINS(repeated.out, "--seed " + seed);
}

TEST_CASE("idling only when timed fails (GPU)") {
  require_gpu();
  const Ran ran = check_timed(
      "static int last_n, calls; calls = n == last_n ? calls + 1 : 1; last_n = n; if (calls < 5) "
      "sum();");
  CHECK(ran.verdict() == "fail");
}

TEST_CASE("replaying an answer when timed fails (GPU)") {
  require_gpu();
  const Ran ran = check_timed(R"(
    static int last_n, calls;
    static float kept;
    calls = n == last_n ? calls + 1 : 1;
    last_n = n;
    if (calls < 4) {
      sum();
      cudaMemcpy(&kept, output, 4, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(output, &kept, 4, cudaMemcpyHostToDevice);)");
  CHECK(ran.verdict() == "fail");
}

TEST_CASE("a count that is wrong only past 2^24 fails (GPU)") {
  require_gpu();
  const Ran ran = check_timed("n = min(n, 1 << 24); sum();");
  CHECK(ran.verdict() == "fail");
}

TEST_CASE("work on a non-blocking stream is timed (GPU)") {
  require_gpu();
  const Ran ran = check_timed(R"(
    static cudaStream_t side;
    if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaMemsetAsync(output, 0, 4, side);
    if (n > 2000000) wait_5_ms<<<1, 1, 0, side>>>();
    add(side);)",
                              R"(
    __global__ void wait_5_ms() {
      long long start, now;
      asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
      do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < 5000000);
    })");
  REQUIRE(ran.verdict() == "pass");
  CHECK(ran.number("/results/0/speedup/seconds/gpu") > 0.0049);
  CHECK(ran.number("/results/0/speedup/reference/ratio") > 1);
}

TEST_CASE("work from a thread that outlives solve fails (GPU)") {
  require_gpu();
  const Ran ran = check_timed(R"(
    sum();
    static bool started;
    if (!started) std::thread([] { while (true) idle<<<1, 1>>>(), cudaDeviceSynchronize(); }).detach();
    started = true;)",
                              "#include <thread>\n__global__ void idle() {}");
  CHECK(ran.verdict() == "fail");
  CHECK_CONTAINS(ran.causes(), "work-after-return");
}

// The input is small enough to stay in L2 from its upload. One thread reads it twice, and the
// answer is spoilt if, in a timed call, the first pass was no slower than the second.
TEST_CASE("timed calls start with a cold cache (GPU)") {
  require_gpu();
  const Desk desk;
  desk.write("course.json", R"({"format": 1, "chapters": [{"number": 1, "title": "", "exercises": [
    {"id": "ch01-short", "title": "", "problem": "reduction", "sizes": {"n": {"max": 100000}}}]}]})");
  const std::string source = reduction(R"(
    static int calls;
    cudaMemset(output, 0, 4);
    if (n == 100000 && ++calls > 2) demand_cold<<<1, 1>>>(input, output);
    add(0);)",
                                       R"(
    __global__ void demand_cold(const float* input, float* output) {
      long long cycles[2];
      for (long long& pass : cycles) {
        const long long start = clock64();
        for (int i = 0; i < 90000;) i += 1024 + (__ldcg(input + i) > 100);
        pass = clock64() - start;
      }
      if (cycles[0] < RATIO * cycles[1]) *output = 0.5f;
      })");
  const auto verdict_with = [&](const std::string& ratio) {
    desk.write("exercises/ch01/ch01-short.cu", "#define RATIO " + ratio + "\n" + source);
    return desk.run({"check", "ch01-short", "--device", "gpu", "--json"}).verdict();
  };
  CHECK(verdict_with("1.5") == "pass");
  CHECK(verdict_with("1000") == "fail");  // so the kernel does run in timed calls
}
