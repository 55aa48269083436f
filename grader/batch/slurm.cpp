#include "grader/batch/slurm.hpp"

#include <fmt/core.h>

#include <thread>

#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

constexpr int most_rounds = 3;
constexpr std::size_t most_tasks = 1000;  // within Slurm's default MaxArraySize
constexpr double command_seconds = 300;

fs::path slurm_folder(const ResultsFolder& folder) {
  return folder.root / "slurm";
}

// A line for each task, with its students' ids, which hold no slashes.
fs::path tasks_file(const ResultsFolder& folder) {
  return slurm_folder(folder) / "tasks";
}

// Exists while a job may be running, so that a second run waits for it instead of sending it again.
fs::path job_file(const Plan& plan) {
  return slurm_folder(plan.folder) / "job";
}

std::size_t write_tasks(Plan& plan, std::size_t students_per_task) {
  std::vector<std::string> ids;
  for (const Item* item : plan.pending()) {
    if (ids.empty() || ids.back() != item->student->id) ids.push_back(item->student->id);
  }
  const std::size_t each = std::max(students_per_task, (ids.size() - 1) / most_tasks + 1);
  std::string text;
  for (std::size_t i = 0; i < ids.size(); ++i)
    text += ids[i] + ((i + 1) % each == 0 || i + 1 == ids.size() ? '\n' : '/');
  write_file(tasks_file(plan.folder), text);
  return (ids.size() - 1) / each + 1;
}

fs::path write_script(const Plan& plan, std::optional<Confinement> confinement) {
  std::string command = fmt::format(
      "exec {} grade --out {} --course {} --task \"$SLURM_ARRAY_TASK_ID\"",
      shell_word(fs::read_symlink("/proc/self/exe").string()),
      shell_word(plan.folder.root.string()), shell_word(fs::absolute(plan.course.root).string()));
  if (confinement == Confinement::none) {
    command += " --disposable";
  } else if (confinement) {
    command += fmt::format(" --sandbox {}", name_of(*confinement));
  }
  fs::path script = slurm_folder(plan.folder) / "task.sh";
  write_file(script, "#!/bin/sh\n" + command + " --jobs \"${SLURM_CPUS_ON_NODE:-1}\"\n");
  return script;
}

void submit(Plan& plan, const SlurmOptions& slurm, const JudgingOptions& options) {
  const std::size_t tasks = write_tasks(plan, slurm.students_per_task);
  Command sbatch{{"sbatch", "--job-name=pmpp", "--output=%A_%a.log", "--open-mode=append"},
                 slurm_folder(plan.folder)};
  std::vector<std::string>& words = sbatch.arguments;
  const auto asks_for_gpus = [](const std::string& option) {
    return option.starts_with("--gres") || option.starts_with("--gpus") || option.starts_with("-G");
  };
  if (plan.assignment.device == DeviceKind::gpu &&
      std::ranges::none_of(slurm.sbatch_options, asks_for_gpus))
    words.emplace_back("--gres=gpu:1");
  words.insert(words.end(), slurm.sbatch_options.begin(), slurm.sbatch_options.end());
  const std::string throttle = slurm.throttle > 0 ? fmt::format("%{}", slurm.throttle) : "";
  words.insert(words.end(), {"--parsable", fmt::format("--array=0-{}{}", tasks - 1, throttle),
                             write_script(plan, options.confinement)});

  // Sites print warnings of their own around the id.
  const Finished sent = run_command(sbatch, command_seconds);
  for (const std::string_view line : split(sent.output, '\n')) {
    const bool is_id = line.substr(0, line.find(';')) == std::to_string(leading_number(line));
    if (sent.status.succeeded() && is_id) return write_file(job_file(plan), line);
  }
  throw Error("sbatch did not take the job: " + printable(trim(sent.output), 1000),
              "Pass what your cluster needs with --sbatch, as in --sbatch=--partition=gpu.");
}

// Without accounting, squeue is all there is. It forgets a job soon after its end.
bool is_in_queue(const std::string& job) {
  const std::vector<std::string_view> id_and_cluster = split(job, ';');
  Command squeue{{"squeue", "--noheader", "--array", "--format=state=%T",
                  fmt::format("--jobs={}", leading_number(job))}};
  if (id_and_cluster.size() > 1)
    squeue.arguments.push_back(fmt::format("--clusters={}", id_and_cluster[1]));
  const Finished asked = run_command(squeue, command_seconds);
  // A controller that does not answer has not lost the job.
  return asked.status.succeeded() ? contains(asked.output, "state=")
                                  : !contains(asked.output, "Invalid job id");
}

void await_job(Plan& plan, const OnProgress& on_progress) {
  const std::string job = read_file(job_file(plan));
  const std::size_t total = plan.pending().size();
  std::chrono::duration<double> pause{0.5};
  for (bool running = true; running; pause = std::min(1.2 * pause, decltype(pause){30})) {
    std::this_thread::sleep_for(pause);
    running = is_in_queue(job);
    for (Item* item : plan.pending()) plan.load_record(*item);
    on_progress("On the cluster", total - plan.pending().size(), total);
  }
  fs::remove(job_file(plan));
}

}  // namespace

void judge_on_slurm(Plan& plan, const SlurmOptions& slurm, const JudgingOptions& options) {
  if (!find_program("sbatch") || !find_program("squeue"))
    throw Error("--slurm needs sbatch and squeue on PATH.",
                "Run pmpp on the cluster's login node.");
  if (fs::exists(job_file(plan))) await_job(plan, options.on_progress);
  for (int round = 0; round < most_rounds && !plan.pending().empty(); ++round) {
    submit(plan, slurm, options);
    await_job(plan, options.on_progress);
  }
}

void narrow_to_task(ResultsFolder& folder, std::size_t task) {
  const std::string text = read_file(tasks_file(folder));
  const std::vector<std::string_view> tasks = split(text, '\n');
  if (task >= tasks.size()) throw UsageError(fmt::format("There is no task {}.", task));
  const std::vector<std::string_view> ids = split(tasks[task], '/');
  std::erase_if(folder.students,
                [&](const Student& one) { return std::ranges::count(ids, one.id) == 0; });
}

}  // namespace pmpp::batch
