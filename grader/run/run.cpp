#include "grader/run/run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "grader/findings/json.hpp"
#include "grader/findings/report_file.hpp"
#include "grader/simulator/control.hpp"
#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// The GPU's compute capability, once it has run a kernel; none for the simulator.
std::optional<int> choose_gpu(const Toolkit& toolkit, DeviceChoice choice,
                              std::optional<Error>& obstacle) {
  if (choice == DeviceChoice::simulator) return std::nullopt;
  try {
    return start_gpu_worker(toolkit).gpu.capability;
  } catch (const Error& error) {
    if (choice == DeviceChoice::gpu) throw;
    obstacle = error;
    return std::nullopt;
  }
}

ExitStatus execute(Command command, const fs::path& output_file) {
  Descriptor output;
  if (!output_file.empty()) {
    output = Descriptor(open(output_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!output) throw_errno("create " + output_file.string());
    command.descriptors = {{output.get(), STDOUT_FILENO}};
  }
  return Process(command).wait();
}

std::vector<std::string> simulator_environment(const Program& program, const fs::path& settings) {
  std::vector<std::string> folders = program.library_folders();
  if (std::string own = environment_value("LD_LIBRARY_PATH"); !own.empty())
    folders.push_back(std::move(own));
  return {"LD_LIBRARY_PATH=" + join(folders, ":"),
          fmt::format("{}={}", simulator::settings_variable, settings.string())};
}

void add_simulation(RunResult& result, SimulationReport report, const Program& program) {
  if (report.unsupported) {
    report.findings.push_back(*report.unsupported);

    result.status.reset();
  }
  for (Finding& finding : report.findings) {
    program.locate(finding);
    result.findings.push_back(std::move(finding));
  }
  std::map<std::pair<std::string, int>, SourceLine> located;  // launches repeat the same lines
  for (LaunchRecord& launch : report.launches) {
    for (LineCounts& line : launch.lines) {
      const auto [known, is_new] =
          located.try_emplace({line.where.file, line.where.line}, line.where);
      if (is_new) program.locate(known->second);
      line.where = known->second;
    }
  }
  result.launches = std::move(report.launches);
}

}  // namespace

int RunResult::exit_code() const {
  if (std::ranges::count(findings, "unsupported", &Finding::kind) != 0) return 3;
  if (status && !status->succeeded()) return status->code;
  return has_error(findings) ? 1 : 0;
}

RunResult run_program(const Toolkit& toolkit, const RunRequest& request) {
  RunResult result;
  const std::optional<int> capability = choose_gpu(toolkit, request.device, result.no_gpu);
  result.simulated = !capability;
  const Program program(toolkit, request.files, capability);
  result.findings = program.diagnostics();
  if (request.when_built) request.when_built();
  if (!program.build().succeeded) return result;

  const TemporaryFolder folder;
  const fs::path report_file = folder.path() / "report";
  const fs::path output_file = request.capture_output ? folder.path() / "output" : "";
  Command command{.arguments = {program.executable()}, .foreground = true};
  command.arguments.insert(command.arguments.end(), request.arguments.begin(),
                           request.arguments.end());
  if (result.simulated) {
    SimulationSettings settings = program.settings();
    settings.seed = request.seed;
    settings.examine_debug = !request.optimised_only;
    settings.report_file = report_file;
    write_file(folder.path() / "settings", to_text(settings));
    command.environment = simulator_environment(program, folder.path() / "settings");
  }
  result.status = execute(command, output_file);
  if (request.capture_output) result.output = read_file(output_file);
  add_simulation(result, read_report_file(report_file), program);
  return result;
}

}  // namespace pmpp
