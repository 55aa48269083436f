#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

Finding first_compile_error(std::string_view source, const std::string& device = "sim") {
  const Ran ran = Desk().check("ch10-reduction", source, {"--device", device});
  CHECK(ran.verdict() == "compile-error");
  CHECK(ran.status == 1);
  return ran.errors().at(0);
}

std::string verdict_of(const Desk& desk, const fs::path& file) {
  return desk
      .run({"check", "ch10-reduction", "--file", file, "--device", "sim", "--json", "--no-timing"})
      .verdict();
}

}  // namespace

TEST_ON_BOTH("a compiler error is shown at its own line") {
  const Finding error = first_compile_error(
      "\n\nextern \"C\" void solve(const float*, float* output, int) {\n  outptu = 0;\n}\n",
      device);
  CHECK(error.where.file == "answer.cu");
  CHECK(error.where.line == 4);
  CHECK(error.where.text == "outptu = 0;");
  CHECK_CONTAINS(error.message, "outptu");
}

TEST_CASE("a missing brace is not taken for a wrong signature") {
  const Finding error = first_compile_error(
      "extern \"C\" void solve(const float*, float*, int n) {\n  if (n) {\n}\n");
  CHECK(error.kind == "compile");
  CHECK_CONTAINS(error.message, "}");
}

TEST_CASE("a wrong or missing solve is explained in plain words") {
  using Example = std::pair<const char*, const char*>;
  const auto [source, words] = GENERATE(
      Example{"void Solve() {}", "no function called solve"},
      Example{"void solve(const float*, float*, int) {}", "needs extern \"C\""},
      Example{"extern \"C\" __global__ void solve(const float*, float*, int) {}",
              "must run on the host"},
      Example{"extern \"C\" float solve(const float*, float*, int) { return 0; }",
              "must return void"},
      Example{"extern \"C\" void solve(const float*, int) {}",
              "takes 2 arguments, but it must take 3"},
      Example{"extern \"C\" void solve(const double*, float*, int) {}",
              "Argument 1 of solve, input, has type double"},
      Example{"extern \"C\" void solve(const float*, float*, size_t) {}", "it must be int"});
  const Finding error = first_compile_error(source);
  CHECK(error.kind == "signature");
  CHECK_CONTAINS(error.message, words);
  CHECK(error.picture.at(0) == "extern \"C\" void solve(const float* input, float* output, int n)");
}

TEST_ON_BOTH("a function that is never defined is a compile error") {
  const Finding error = first_compile_error(reduction("helper(n);", "void helper(int);"), device);
  CHECK_CONTAINS(error.message, "helper(int) is declared and used, but defined nowhere");
}

TEST_CASE("a device function that is never defined is a compile error") {
  const Finding error = first_compile_error(reduction(
      "k<<<1, 1>>>();", "__device__ void helper(int);\n__global__ void k() { helper(1); }"));
  CHECK_CONTAINS(error.message, "helper(int)");
}

TEST_CASE("a file's own macros, overloads and names keep their meaning") {
  const std::string source =
      reduction("if (solve(2) == 3 && optind == 7) sum();",
                "int solve(int x) { return x + 1; }\nint optind = 7;") +
      "#define A 1\n#define R 2\n#define T 3\n#define a 4\n#define float double";
  CHECK(Desk().check("ch10-reduction", source, {"--device", "sim"}).verdict() == "pass");
}

TEST_CASE("an edit of an included header is noticed") {
  const Desk desk;
  const fs::path file =
      desk.write("work/answer.cu", reduction("WORK;", "#include \"../my work.h\""));
  desk.write("my work.h", "#define WORK sum()\n");
  CHECK(verdict_of(desk, file) == "pass");
  desk.write("my work.h", "#define WORK add(0)\n");
  CHECK(verdict_of(desk, file) == "fail");
}

TEST_CASE("a file as Windows saves it, at an awkward path, passes") {
  const Desk desk;
  const std::string source = "\xEF\xBB\xBF// \xB2\xE2\xCA\xD4 and 测试\n" + reduction("sum();");
  const fs::path file = desk.write("é $(touch made) `touch made`/my \"sum\".cu",
                                   trim(replace_all(source, "\n", "\r\n")));
  CHECK(verdict_of(desk, file) == "pass");
  CHECK_FALSE(fs::exists(desk.path() / "made"));
}

TEST_CASE("UTF-16 is named as the cause") {
  std::string wide = "\xFF\xFE";
  for (const char letter : reduction("sum();")) wide += {letter, '\0'};
  CHECK_CONTAINS(first_compile_error(wide).message, "UTF-16");
}

TEST_CASE("a stub is not started, whatever its comments and spacing") {
  const Ran ran = Desk().check("ch10-reduction",
                               "\xEF\xBB\xBF/* mine */ extern \"C\"\r\nvoid solve(const float "
                               "*input,float *output,int n){}// x",
                               {});
  CHECK(ran.verdict() == "not-started");
  CHECK(ran.status == 1);
}

TEST_CASE("an untouched stub with a planted bug shows it, and is still not started") {
  const Desk desk;
  const Ran alone = desk.run({"check", "ch04-fix-barrier", "--device", "sim", "--json"});
  CHECK(alone.verdict() == "not-started");
  CHECK(alone.status == 1);
  CHECK_CONTAINS(alone.causes(), "barrier divergent-barrier");
  CHECK_CONTAINS(desk.run({"check", "ch04-fix-barrier", "--device", "sim"}).out,
                 "What the bug does");
  CHECK(desk.run({"check", "ch04-fix-barrier", "ch04-barrier", "--json"}).errors().empty());
}

TEST_CASE("a newcomer's compiler errors get advice") {
  using Example = std::pair<std::string, const char*>;
  const auto [statement, words] = GENERATE(
      Example{"*x = blockId.x;", "Did you mean blockIdx?"}, Example{"*x = threadIdx;", ".x"},
      Example{"*x = std::min(*x, 1.0f);", "without std::"},
      Example{"*x = twice(*x);", "__device__"},
      Example{"__shared__ float tile[blockDim.x];", "constexpr"});
  CHECK_CONTAINS(first_compile_error("#include <algorithm>\n"
                                     "float twice(float x) { return 2 * x; }\n"
                                     "__global__ void kernel(float* x) { " +
                                     statement + " }")
                     .advice,
                 words);
}
