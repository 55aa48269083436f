#include "tests/counts/counted.hpp"

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/text.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::test {

Finished run_pmpp(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), PMPP_PROGRAM);
  return run_command({.arguments = std::move(arguments)}, 900);
}

nlohmann::json ask_pmpp(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1, "--json");
  const std::string output = run_pmpp(std::move(arguments)).output;
  INFO(output.substr(0, 2000));
  REQUIRE(nlohmann::json::accept(output));
  return nlohmann::json::parse(output);
}

std::map<std::string, LaunchRecord> simulate(const std::string& program, const std::string& mode) {
  const nlohmann::json run =
      ask_pmpp({"run", counts_folder / "programs" / program, "--device", "sim", "--", mode});
  INFO(run.value("findings", nlohmann::json()).dump());
  const std::string printed = run.at("stdout");
  const std::vector<std::string_view> labels = split(printed, '\n');
  REQUIRE(labels.size() == run.at("kernels").size());
  std::map<std::string, LaunchRecord> launches;
  for (std::size_t i = 0; i < labels.size(); ++i)
    run["kernels"][i].get_to(launches[std::string(labels[i])]);
  return launches;
}

std::map<std::string, std::map<std::string, double>> read_recording(const std::string& file) {
  const std::string text = read_file(counts_folder / "recorded" / file);
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::vector<std::string_view> heading = split(lines.at(0), ',');
  std::map<std::string, std::map<std::string, double>> rows;
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string_view> cells = split(lines[row], ',');
    for (std::size_t i = 1; i < heading.size(); ++i) {
      rows[std::string(cells.at(0))][std::string(heading[i])] = std::stod(std::string(cells.at(i)));
    }
  }
  return rows;
}

}  // namespace pmpp::test
