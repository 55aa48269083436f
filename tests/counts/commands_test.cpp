// Lesson checks, estimates and profiles, through the real program.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/support/text.hpp"
#include "tests/counts/counted.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::test {
namespace {

using Json = nlohmann::json;

constexpr const char* matmul = "ch05-tiled-matmul";

/// A student's folder, which is also a course once it has been given checks.
class Desk {
 public:
  /// One of answers/, with definitions in place of its first line.
  std::string answer(const std::string& name, const std::vector<std::string>& definitions) const {
    std::string header;
    for (const std::string& definition : definitions) header += "#define " + definition + '\n';
    write_file(folder_.path() / "choices.h", header);
    const std::string text = read_file(counts_folder / "answers" / name);
    return write("#include \"choices.h\"" + text.substr(text.find('\n')));
  }

  std::string write(const std::string& text) const {
    write_file(folder_.path() / "answer.cu", text);
    return folder_.path() / "answer.cu";
  }

  /// The course's folder. Its one exercise is the tiled matmul's, with these checks.
  std::string course(const std::string& checks) const {
    Json exercise = Json::parse(R"({"id": "ch05-tiled-matmul", "title": "t", "problem": "matmul",
        "sizes": {"m": {"multiple_of": 32, "max": 64}, "n": {"multiple_of": 32, "max": 64},
                  "k": {"multiple_of": 32, "max": 64}}, "counted": {"m": 64, "n": 64, "k": 32}})");
    exercise["lesson_checks"] = Json::parse('[' + checks + ']');
    const Json chapter{{"number", 5}, {"title", "t"}, {"exercises", Json::array({exercise})}};
    write_file(folder_.path() / "course.json",
               Json{{"format", 1}, {"chapters", Json::array({chapter})}}.dump());
    return folder_.path();
  }

 private:
  TemporaryFolder folder_;
};

Json check(const std::string& id, const std::string& file, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"check", id, "--file", file, "--device", "sim", "--no-timing"});
  return ask_pmpp(more).at("results").at(0);
}

}  // namespace

TEST_CASE("a naive matmul is told its loads at their line") {
  const Desk desk;
  const Json result = check(matmul, desk.answer("matmul.cu", {"TILE 16", "NAIVE"}));
  CHECK(result["verdict"] == "fail");
  const Json& finding = result["findings"].at(0);
  CHECK(finding["kind"] == "lesson");
  CHECK(finding["line"] == 6);
  CHECK_CONTAINS(finding["message"].get<std::string>(),
                 "64 global loads per output; 16x16 tiles need 4");
}

TEST_CASE("the smallest tiles pass, and the report shows the value beside the bound") {
  const Desk desk;
  const Finished run = run_pmpp({"check", matmul, "--device", "sim", "--no-timing", "--file",
                                 desk.answer("matmul.cu", {"TILE 4"})});
  CHECK(run.status.code == 0);
  CHECK_CONTAINS(run.output, "16 global loads per output (at most 16)");
}

TEST_CASE("each field of a lesson check shapes its value") {
  const Desk desk;
  const std::string course = desk.course(R"(
      {"what": "a", "count": ["global_words_read"], "of": "a", "per": ["m", "k"], "at_most": 2},
      {"what": "b", "count": ["barriers"], "per_count": ["blocks"], "at_least": 2, "at_most": 2},
      {"what": "c", "count": ["tensor_flops"], "at_least": 1,
       "or": [{"what": "d", "count": ["flops"], "per": ["c", "k"], "at_least": 2}]},
      {"what": "e", "count": ["global_atomic_conflicts"], "per_count": ["global_atomics"], "at_most": 0},
      {"what": "conflicts per store", "count": ["shared_store_conflicts"], "over": "worst-launch",
       "per_count": ["shared_store_requests"], "at_most": 1},
      {"what": "shuffles", "count": ["shuffles"], "over": "busiest-launch", "at_least": 1})");
  const Json result = check(matmul, desk.answer("matmul.cu", {"TILE 32"}), {"--course", course});
  std::vector<double> values;
  for (const Json& measure : result["lesson"]) values.push_back(measure["value"]);
  CHECK(values == std::vector<double>{2, 2, 2, 0, 15.5, 0});
  CHECK(result["lesson"][2]["what"] == "d");
  REQUIRE(result["findings"].size() == 2);
  CHECK(result["findings"][0]["line"] == 18);
  CHECK_CONTAINS(result["findings"][0]["picture"].dump(), "takes 32 wavefronts where 1 would do");
  CHECK_CONTAINS(result["findings"][1]["message"].get<std::string>(),
                 "0 shuffles. The lesson asks for at least 1.");
}

TEST_CASE("a bad lesson check is refused with its cause") {
  const Desk desk;
  const std::pair<const char*, const char*> mistakes[] = {
      {R"("count": ["global_load"], "at_most": 1)", R"(Did you mean "global_loads"?)"},
      {R"("count": ["load_waits"], "at_most": 1)", R"("count" cannot be "load_waits")"},
      {R"("count": [], "at_most": 1)", "must name a counter"},
      {R"("count": ["flops"], "at_least": 0)", "cannot fail"},
      {R"("count": ["flops"], "at_least": 2, "at_most": 1)", "nothing can pass"},
      {R"("count": ["flops"], "at_most": 1, "per": ["output"])", R"("per" cannot be "output")"},
      {R"("count": ["flops"], "at_most": 1, "of": "a")", "not counted by argument"},
      {R"("count": ["flops"], "at_most": 1, "over": "all")", R"("over" cannot be "all")"}};
  for (const auto& [fields, complaint] : mistakes) {
    const Finished run =
        run_pmpp({"list", "--course", desk.course(fmt::format(R"({{"what": "w", {}}})", fields))});
    CHECK(run.status.code == 3);
    CHECK_CONTAINS(replace_all(run.output, "\n", " "), complaint);
  }
}

TEST_CASE("CUB may help with the work but not do it") {
  const Desk desk;
  CHECK(check("ch10-reduction", desk.answer("cub_sum.cu", {"HELPING true"}))["verdict"] == "pass");
  const Json result = check("ch10-reduction", desk.answer("cub_sum.cu", {"HELPING false"}));
  CHECK(result["verdict"] == "fail");
  CHECK(result["findings"].at(0)["kind"] == "lesson");
  CHECK_CONTAINS(result["findings"][0]["message"].get<std::string>(), "DeviceReduce");
}

TEST_CASE("a call of cuBLAS fails the lesson") {
  const Desk desk;
  const Json result = check(matmul, desk.write(R"(extern "C" int cublasCreate_v2(void**);
      extern "C" void solve(const float*, const float*, float*, int, int, int) { cublasCreate_v2(nullptr); })"));
  CHECK(result["verdict"] == "fail");
  CHECK(result["findings"].at(0)["cause"] == "library");
}

TEST_CASE("without a GPU the times are estimates, for the model that is named") {
  const auto speedup = [](const std::string& model) {
    const Json result =
        ask_pmpp({"check", "ch02-vector-add", "--solution", "--device", "sim", "--model", model})
            .at("results")
            .at(0);
    CHECK(result["amdahl"]["estimated"] == true);
    CHECK(result["speedup"]["estimated"] == true);
    return result["speedup"];
  };
  // Adding vectors is limited by memory on any GPU.
  for (const auto& [model, ceiling] : {std::pair{"h100", 2970.0}, std::pair{"laptop", 225.0}}) {
    const double rate = speedup(model)["gb_per_second"];
    CHECK(rate < ceiling);
    CHECK(rate > 0.7 * ceiling);
  }
  const Finished unknown = run_pmpp({"check", "ch02-vector-add", "--model", "g80"});
  CHECK(unknown.status.code == 2);
  CHECK_CONTAINS(unknown.output, "laptop, h100");
}

TEST_CASE("no estimate is faster than the model's memory") {
  const Json result = ask_pmpp({"check", "ch04-fix-barrier", "--solution", "--device", "sim"});
  const Json& speedup = result.at("results").at(0).at("speedup");
  CHECK(speedup.at("gb_per_second") <= speedup.at("gb_per_second_ceiling"));
}

TEST_CASE("a profile puts the worst line first and draws its accesses") {
  const Desk desk;
  const std::vector<std::string> command = {
      "profile",       matmul,   "--model",
      "laptop",        "--ncu",  "--course",
      desk.course(""), "--file", desk.answer("matmul.cu", {"TILE 32"})};
  const Json kernel = ask_pmpp(command).at("kernels").at(0);
  CHECK(kernel["lines"].at(0)["where"]["line"] == 21);
  CHECK(kernel["registers"] > 8);
  CHECK(kernel["occupancy"]["warps"] == 32);
  CHECK(kernel["occupancy"]["most_warps"] == 48);

  const Finished run = run_pmpp(command);
  CHECK(run.status.code == 0);
  CHECK_CONTAINS(run.output, "32 sectors each where 4 would do");
  CHECK_CONTAINS(run.output, "]  lane 0");
  CHECK_CONTAINS(run.output, "Nsight Compute needs a GPU.");
  CHECK(run_pmpp({"profile", matmul}).status.code == 1);             // the stub
  CHECK(run_pmpp({"profile", "ch06-coalescing"}).status.code == 0);  // a stub that is only slow
}

}  // namespace pmpp::test
