// A student's way through ch22-application, one stage at a time.
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

constexpr const char* exercise = "ch22-application";

std::string all_on_cpu() {
  return replace_all(read_file(source_root / "exercises/ch22/ch22-application.cu"), "// TODO: Call",
                     "shrink_on_cpu(clean.data(), thumbnail, width, height); //");
}

// The middle stage's function now launches a kernel, but still has its mark.
std::string denoise_on_gpu() {
  const std::string kernel = R"(
__global__ void smooth(const float* light, float* clean, int width, int height) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < width * height) clean[i] = denoised(light, i % width, i / width, width, height);
}
void linearise_on_cpu)";
  const std::string launch = R"(CpuStage stage("denoise");
  float* both;
  int n = width * height;
  cudaMalloc(&both, 8 * n);
  cudaMemcpy(both, light, 4 * n, cudaMemcpyHostToDevice);
  smooth<<<(n + 255) / 256, 256>>>(both, both + n, width, height);
  cudaMemcpy(clean, both + n, 4 * n, cudaMemcpyDeviceToHost);
  cudaFree(both);
  if (n > 0) return;)";
  return replace_all(replace_all(all_on_cpu(), "void linearise_on_cpu", kernel),
                     R"(CpuStage stage("denoise");)", launch);
}

Ran analyse(const std::string& source, const std::string& device, const Words& more = {"--json"}) {
  const Desk desk;
  Words words{"check", exercise, "--file", desk.write("try.cu", source), "--device", device};
  words.insert(words.end(), more.begin(), more.end());
  return desk.run(words);
}

std::string step(const Ran& ran, int index, const std::string& field) {
  return ran.at("/results/0/stages/steps/" + std::to_string(index) + '/' + field);
}

// Also checks that, of these steps, none takes longer than the one that is named next.
std::string places(const Ran& ran, int count) {
  const int next = static_cast<int>(ran.number("/results/0/stages/next"));
  std::vector<std::string> found;
  for (int i = 0; i < count; ++i) {
    found.push_back(step(ran, i, "place") + ':' + step(ran, i, "name"));
    CHECK(std::stod(step(ran, i, "seconds")) > 0);
    CHECK(std::stod(step(ran, i, "seconds")) <= std::stod(step(ran, next, "seconds")));
  }
  return join(found, " ");
}

}  // namespace

TEST_ON_BOTH("a pipeline on the CPU fails, and still gets its stages' times") {
  const Ran ran = analyse(all_on_cpu(), device);
  CHECK(ran.verdict() == "fail");
  CHECK(contains(ran.causes(), "lesson stage-on-cpu"));
  CHECK(places(ran, 3) == "cpu:linearise cpu:denoise cpu:shrink");
}

TEST_ON_BOTH("a pipeline with one stage moved shows the copies that this brought in") {
  const Ran ran = analyse(denoise_on_gpu(), device);
  const std::vector<Finding> errors = ran.errors();
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].message == "Still on the CPU: linearise, shrink.");
  CHECK(errors[1].message.starts_with("6.4 bytes transferred"));
  CHECK(contains(errors[1].where.text, "cudaMemcpy(both, light"));
  CHECK(places(ran, 5) == "cpu:linearise copy-in: gpu:smooth copy-out: cpu:shrink");
  CHECK(step(ran, 1, "bytes") == step(ran, 3, "bytes"));
}

TEST_ON_BOTH("a pipeline on the GPU passes, and its report names the next step") {
  const std::string solution = read_file(source_root / "solutions/ch22/ch22-application.cu");
  const Ran ran = analyse(solution, device);
  CHECK(ran.verdict() == "pass");
  CHECK(places(ran, 5) == "copy-in: gpu:linearise gpu:denoise gpu:shrink copy-out:");
  CHECK(std::stod(step(ran, 0, "bytes")) == 4 * std::stod(step(ran, 4, "bytes")));
  const double share = std::stod(step(ran, 2, "share"));
  CHECK(std::abs(std::stod(step(ran, 2, "ceiling")) * (1 - share) - 1) < 1e-9);

  const std::string page = analyse(solution, device, {}).out;
  CHECK(contains(page, "Attack next: "));
  CHECK(contains(page, "estimated for") == (device == "sim"));
}

TEST_CASE("a pipeline with wrong results, or with no timing, gets no stages") {
  const std::string wrong = replace_all(all_on_cpu(), "-20.0f", "-2.0f");
  CHECK(analyse(wrong, "sim").at("/results/0/stages") == "null");
  const Ran untimed = analyse(all_on_cpu(), "sim", {"--json", "--no-timing"});
  CHECK(contains(untimed.causes(), "lesson stage-on-cpu"));
  CHECK(untimed.at("/results/0/stages") == "null");
}

TEST_CASE("a pipeline needs host pointers") {
  const Desk desk;
  desk.write("course.json", R"({"format": 1, "chapters": [{"number": 1, "title": "T", "exercises": [
    {"id": "ch01-a", "title": "A", "problem": "thumbnail", "pipeline": {"transfers_at_most": 2}}]}]})");
  const Ran ran = desk.run({"list"});
  CHECK(ran.status == 3);
  CHECK(contains(ran.err, "\"pipeline\" needs"));
}
