#include "tests/runtime/running.hpp"

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace pmpp::testing {

Simulated simulate(const std::vector<std::string>& arguments) {
  Command command{{pmpp_program(), "run", "--device", "sim", "--json"}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const Finished run = run_command(command, 300);
  Simulated result{.status = run.status.code, .summary = run.output};
  const auto document = nlohmann::json::parse(run.output);
  if (!document.at("exit_code").is_null()) result.exit_code = document["exit_code"].get<int>();
  document.at("stdout").get_to(result.output);
  document.at("findings").get_to(result.findings);
  for (const auto& kernel : document.at("kernels")) result.kernels.push_back(kernel.at("name"));
  result.summary = dump(document["findings"], 2) + '\n' + result.output;
  return result;
}

std::string runtime_file(const std::string& name) {
  return fs::path(RUNTIME_TESTS) / name;
}

std::string pmpp_program() {
  return PMPP_PROGRAM;
}

std::vector<ProgramCase> cases_in(const fs::path& program) {
  const std::string source = read_file(program);
  std::vector<ProgramCase> cases;
  int number = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    if (line.starts_with("CASE(")) cases.push_back({std::string(between(line, "(", ")"))});
    const std::size_t comment = line.find(";  // ");
    if (cases.empty() || comment == std::string_view::npos) continue;
    cases.back().marked_line = number;
    cases.back().mark = line.substr(comment + 6);
  }
  return cases;
}

}  // namespace pmpp::testing
