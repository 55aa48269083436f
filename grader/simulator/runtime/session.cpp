// Where a report begins and ends: for a whole program, or as a worker directs.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "grader/findings/json.hpp"
#include "grader/simulator/control.hpp"
#include "grader/simulator/observers/observers.hpp"
#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/error.hpp"
#include "grader/support/files.hpp"

namespace pmpp::simulator {
namespace {

constexpr int printf_limit = 1;  // cudaLimitPrintfFifoSize

// Like a GPU's, the buffer drops the oldest text when it is full.
void print(std::string_view text, bool is_error) {
  Runtime& state = runtime();
  if (is_error) {
    std::fwrite(text.data(), 1, text.size(), stderr);
    return;
  }
  const std::size_t limit = state.context.limits[printf_limit];
  state.kernel_output += text;
  if (state.kernel_output.size() / 2 > limit) state.kernel_output.erase(0, limit);
}

void begin_report(const SimulationSettings& settings) {
  Runtime& state = runtime();
  if (state.reports_begun++ == 0) catch_host_faults();
  state.device.begin(settings);
  state.device.set_printer(print);
  add_observers(state.device);
  if (settings.examine) state.device.add_observer(state.guard.make_observer());
  state.reporter = Reporter(state.device.report(), settings.report_file);
  state.lines.set_student_folders(settings.student_folders);
  state.history = {.first_object = state.device.memory().objects().size(),
                   .first_object_before = state.history.first_object};
  state.context.fault = host_thread().last_error = Status::success;
  state.context.fault_is_known = false;
}

// Runs a step that the program did not ask for, under the rules of any other call.
template <class Step>
Status as_call(const char* name, const Step& step) {
  const auto run = [](const void* context) { (*static_cast<const Step*>(context))(); };
  return api::call(name, api::Needs::nothing, run, &step);
}

void finish_report() {
  runtime().device.finish();
  add_closing_notes();
  runtime().reporter.publish(true);
}

void end_program(int status, void* first_process) {
  if (getpid() != reinterpret_cast<std::intptr_t>(first_process)) return;  // a fork
  as_call("exit", [&] {
    // A program that gives up has no need to tidy.
    if (status != 0) runtime().history.first_object = SIZE_MAX;
    finish_report();
  });
}

void finish_queued_work() {
  as_call("cudaDeviceSynchronize", [] { api::synchronize_device(); });
}

void begin(const char* settings) {
  const std::lock_guard lock(runtime().mutex);
  begin_report(parse_simulation_settings(settings));
}

void* add_argument(const Argument& argument) {
  void* pointer = nullptr;
  as_call("solve's set-up", [&] {
    Device& gpu = runtime().device;
    Object* object = gpu.memory().allocate(
        argument.bytes, argument.pinned ? ObjectKind::pinned : ObjectKind::argument);
    if (object == nullptr) throw Error("there is no memory for the arguments");
    object->name = argument.name;
    object->element_bytes = argument.element_bytes;
    if (argument.bytes != 0) gpu.write(*object, 0, argument.contents, argument.bytes);
    if (!argument.initialized) gpu.memory().mark(*object, 0, argument.bytes, never_written);
    object->read_only = argument.read_only;
    runtime().history.arguments.push_back(object);
    runtime().history.output_may_be_seen = true;
    pointer = reinterpret_cast<void*>(object->address);
  });
  return pointer;
}

void read_argument(const void* pointer, void* destination, bool compared) {
  finish_queued_work();
  as_call("solve's results", [&] {
    const Object* object = object_near(pointer);
    if (object == nullptr || object->size == 0) return;
    runtime().device.read(destination, *object, 0, object->size, {.is_compared = compared});
  });
}

const char* end() {
  static std::string& text = *new std::string;
  finish_queued_work();
  as_call("solve's end", [] {
    Runtime& state = runtime();
    finish_report();
    for (Object* argument : state.history.arguments) state.device.release(*argument);
  });
  const std::lock_guard lock(runtime().mutex);
  text = to_text(runtime().reporter.whole_report());
  return text.c_str();
}

void begin_trace() {
  const std::lock_guard lock(runtime().mutex);
  runtime().history.trace.emplace();
}

const char* end_trace() {
  static std::string& text = *new std::string;
  const std::lock_guard lock(runtime().mutex);
  trace_on_host(Operation::Kind::finish, "");
  text = to_text(std::exchange(runtime().history.trace, {}).value_or(Trace{}).operations);
  return text.c_str();
}

void trace_message(const char* call, bool receives) {
  trace_on_host(receives ? Operation::Kind::receive : Operation::Kind::send, call);
}

void trace_stage(const char* name, double seconds) {
  const std::lock_guard lock(runtime().mutex);
  trace({.kind = Operation::Kind::stage, .name = name, .end = seconds},
        {0, runtime().timeline.host().clock});
}

int locate(char* file, std::size_t size) {
  const std::lock_guard lock(runtime().mutex);
  const SourceLine where = runtime().lines.current();
  std::snprintf(file, size, "%s", where.file.c_str());
  return where.line;
}

bool carry(const char* call, void* to, const void* from, std::size_t bytes, bool to_device,
           void* stream) {
  return as_call(call, [&] { carry_message(to, from, bytes, to_device, stream); }) ==
         Status::success;
}

}  // namespace

void begin_if_needed() {
  Runtime& state = runtime();
  if (state.reports_begun != 0) return;
  const char* file = std::getenv(settings_variable);
  if (file == nullptr) {
    std::fputs("This program was built for pmpp's simulator. Start it with `pmpp run`.\n", stderr);
    _exit(EXIT_FAILURE);
  }
  SimulationSettings settings = parse_simulation_settings(read_file(file));
  settings.is_whole_program = true;
  begin_report(settings);
  // Registered before any of the program's own destructors, so it runs after them.
  on_exit(end_program, reinterpret_cast<void*>(std::intptr_t{getpid()}));
}

}  // namespace pmpp::simulator

extern "C" [[gnu::visibility("default")]] const pmpp::simulator::Control* pmpp_simulator_control() {
  namespace simulator = pmpp::simulator;
  static constexpr simulator::Control control{simulator::begin,         simulator::add_argument,
                                              simulator::read_argument, simulator::end,
                                              simulator::begin_trace,   simulator::end_trace,
                                              simulator::trace_message, simulator::trace_stage,
                                              simulator::locate,        simulator::carry};
  return &control;
}
