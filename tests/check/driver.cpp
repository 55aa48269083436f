#include "tests/check/driver.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/text.hpp"

namespace pmpp::testing {

std::string Ran::at(const std::string& pointer) const {
  const nlohmann::json value = nlohmann::json::parse(out).at(nlohmann::json::json_pointer(pointer));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::vector<Finding> Ran::errors() const {
  auto findings = nlohmann::json::parse(at("/results/0/findings")).get<std::vector<Finding>>();
  std::erase_if(findings,
                [](const Finding& finding) { return finding.severity != Severity::error; });
  return findings;
}

std::string Ran::causes() const {
  std::string text;
  for (const Finding& finding : errors())
    text.append(finding.kind + ' ').append(finding.cause + '\n');
  return text;
}

int Ran::failed_cases() const {
  int count = 0;
  for (const auto& outcome : nlohmann::json::parse(at("/results/0/cases"))) {
    count += outcome.at("status") == "failed" ? 1 : 0;
  }
  return count;
}

fs::path Desk::write(const fs::path& name, std::string_view contents) const {
  write_file(path() / name, contents);
  return path() / name;
}

Command Desk::command(const Words& arguments) const {
  Command made{{PMPP_PROGRAM}, path(), environment};
  made.arguments.insert(made.arguments.end(), arguments.begin(), arguments.end());
  return made;
}

Ran Desk::run(const Words& arguments) const {
  const TemporaryFolder streams;
  const auto create = [&](const char* name) {
    return Descriptor(open((streams.path() / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  };
  const Descriptor out = create("out");
  const Descriptor err = create("err");
  Command made = command(arguments);
  made.descriptors = {{out.get(), STDOUT_FILENO}, {err.get(), STDERR_FILENO}};
  const int status = Process(made).wait().code;
  const Ran ran{status, read_file(streams.path() / "out"), read_file(streams.path() / "err")};
  UNSCOPED_INFO(ran.out.substr(0, 3000) << ran.err);
  return ran;
}

Ran Desk::check(const std::string& exercise, std::string_view source, const Words& more) const {
  Words arguments{"check",  exercise,      "--file", write("answer.cu", source),
                  "--json", "--no-timing", "--fresh"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run(arguments);
}

// Asked of the driver, so that a GPU which pmpp fails to use makes the tests fail, not vanish.
void require_gpu() {
  const bool listed = find_program("nvidia-smi") &&
                      contains(run_command({{"nvidia-smi", "-L"}}, 60).output, "GPU 0");
  if (!listed) std::exit(77);
}

std::string reduction(const std::string& body, const std::string& before) {
  return R"(#include <cstdio>
__global__ void add_up(const float* input, float* output, int n) {
  float total = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) total += input[i];
  for (int offset = 16; offset > 0; offset /= 2) total += __shfl_down_sync(~0u, total, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(output, total);
}
#define add(stream) add_up<<<min(n / 2048 + 1, 1024), 128, 0, stream>>>(input, output, n)
#define sum() (cudaMemset(output, 0, sizeof(float)), add(0))
)" + before +
         "\nextern \"C\" void solve(const float* input, float* output, int n) {\n" + body + "\n}\n";
}

}  // namespace pmpp::testing
