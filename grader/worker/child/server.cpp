#include "grader/worker/child/server.hpp"

#include <new>

#include "grader/support/error.hpp"
#include "grader/support/host.hpp"
#include "grader/support/text.hpp"
#include "grader/worker/child/rank.hpp"
#include "grader/worker/child/support_kernels.hpp"
#include "grader/worker/child/watch.hpp"

namespace pmpp::worker {
namespace {

// What one module could change, and the next come to rely on.
std::string lasting_settings() {
  std::string settings(between(read_if_present("/proc/self/status"), "Threads:", "\n"));
  constexpr int limits = 3;  // of the stack, printf's buffer and the heap
  for (int limit = 0; limit < limits; ++limit) {
    std::size_t value = 0;
    cuda::check(cuda::call("cudaDeviceGetLimit", &value, limit));
    settings += ' ' + std::to_string(value);
  }
  return settings;
}

}  // namespace

Reply Server::serve(const Request& request, std::vector<Descriptor> descriptors) {
  descriptors_ = std::move(descriptors);
  try {
    return std::visit([&](const auto& body) { return handle(body); }, request);
  } catch (const Error& error) {
    return Failure{error.what()};
  }
}

Reply Server::handle(const Start& request) {
  activity_ = SharedMemory(std::move(descriptors_.at(0)), true);
  watch().activity = new (activity_.data()) Activity;
  for (const std::string& path : request.libraries) cuda::runtime() = Library(path, true);
  if (request.simulated) {
    const Library simulator(request.libraries.front(), true);
    simulator_ = simulator.function<const simulator::Control*()>(simulator::control_symbol)();
    watch().simulator = simulator_;
  } else {
    gpu_ = cuda::choose_gpu(request.rank);
    watch().pool.emplace();
    timer_.emplace();
  }
  return gpu_;
}

Reply Server::handle(const Join& request) {
  rank::join(request.path, simulator_);
  return Done{};
}

Reply Server::handle(const LoadSupport& request) {
  support::load(request.path, gpu_);
  return Done{};
}

Reply Server::handle(const MeasureCeilings& /*request*/) {
  return support::measure_ceilings();
}

Reply Server::handle(const LoadModule& request) {
  if (simulator_ != nullptr) simulator_->begin(request.simulation.c_str());
  if (simulator_ == nullptr) settings_ = lasting_settings();
  Library module;
  try {
    module = Library(request.path, false);
  } catch (const Error& error) {
    const std::string message = error.what() + std::string("\n");
    const std::string_view symbol = between(message, "undefined symbol: ", "\n");
    if (symbol.empty()) throw;
    return Loaded{.undefined_symbol = std::string(symbol)};
  }
  call_solve_ = module.function<void(void**)>("__pmpp_call");
  return Loaded{.has_c_linkage = module.find("solve") != nullptr,
                .signature = module.function<const char*()>("__pmpp_signature")()};
}

Reply Server::handle(const Stage& request) {
  arrays_.clear();
  stage_ = request;
  uploads_.has_cores = request.has_cores;
  watch().allowance_bytes = request.allowance_bytes;
  std::vector<ArrayArgument::Setup> setups;
  auto descriptor = descriptors_.begin();
  for (const StagedArgument& argument : stage_.arguments) {
    setups.push_back({.index = setups.size(), .argument = argument, .pinned = stage_.pinned});
    if (argument.filled) setups.back().contents = SharedMemory(std::move(*descriptor++), false);
  }
  for (ArrayArgument::Setup& setup : setups) {
    if (setup.argument.compared) setup.result = SharedMemory(std::move(*descriptor++), true);
    if (setup.argument.is_scalar) {
      arrays_.emplace_back();
    } else if (stage_.host_pointers && !(stage_.pinned && simulator_ != nullptr)) {
      arrays_.push_back(make_host_array(std::move(setup)));
    } else if (simulator_ != nullptr) {
      arrays_.push_back(make_simulated_array(std::move(setup), *simulator_));
    } else {
      arrays_.push_back(make_device_array(std::move(setup), uploads_));
    }
  }
  return Done{};
}

std::vector<std::uint64_t> Server::prepare_arguments(const Call& call) {
  Watch& state = watch();
  state.outputs.clear();
  std::vector<std::uint64_t> values;
  for (const StagedArgument& argument : stage_.arguments) {
    if (argument.is_scalar) {
      values.push_back(argument.scalar_bits);
      continue;
    }
    const std::span<std::byte> array = arrays_[values.size()]->prepare(call);
    if (!argument.filled) state.outputs.emplace_back(array);
    values.push_back(reinterpret_cast<std::uint64_t>(array.data()));
  }
  return values;
}

void Server::call_solve(std::vector<std::uint64_t>& values, bool traced, CallReport& report) {
  std::vector<void*> pointers;
  pointers.reserve(values.size());
  for (std::uint64_t& value : values) pointers.push_back(&value);

  Watch& state = watch();
  if (traced && simulator_ != nullptr) simulator_->begin_trace();
  if (traced && simulator_ == nullptr) state.trace.emplace();
  if (timer_) timer_->start();
  state.inside_solve = true;
  // An exception out of `solve` must end the process as it would the student's own program.
  [&]() noexcept { call_solve_(pointers.data()); }();
  state.inside_solve = false;
  if (traced && simulator_ != nullptr) report.operations = simulator_->end_trace();
  if (state.trace) state.trace->note_return();

  const InsideRuntime waiting;
  // The simulator reports unchecked errors itself, and asking would count as a check.
  if (timer_) {
    report.seconds = timer_->stop(state.activity->side_stream_calls > 0);
    report.unchecked_error = cuda::call("cudaGetLastError");
    report.fault = cuda::call("cudaDeviceSynchronize");
    for (const int error :
         {report.unchecked_error, state.activity->failed_launch.error, report.fault}) {
      if (error != 0) report.error_text = cuda::error_text(error);
    }
  }
  if (state.trace) report.operations = to_text(state.trace->read());
  state.trace.reset();
}

Reply Server::handle(const Call& request) {
  Watch& state = watch();
  *state.activity = {};
  state.skip_launches = request.skip_launches;
  CallReport report;
  std::vector<std::uint64_t> values;
  {
    const InsideRuntime waiting;
    if (simulator_ != nullptr) simulator_->begin(request.simulation.c_str());
    if (state.pool) state.pool->begin_call(request.poison);
    values = prepare_arguments(request);
    if (request.flush_cache) support::flush_cache();
    rank::wait_for_others();
  }

  call_solve(values, request.traced, report);
  if (report.fault != 0) return report;

  const InsideRuntime waiting;
  for (const auto& array : arrays_) {
    if (array) array->inspect(request, report);
  }
  if (state.pool) state.pool->end_call(report.stray_writes);
  if (simulator_ != nullptr) report.simulation = simulator_->end();
  return report;
}

Reply Server::handle(const Fetch& request) {
  for (const Span span : request.spans) arrays_.at(request.argument)->fetch(span);
  return Done{};
}

Reply Server::handle(const MeasureTransfers& /*request*/) {
  Transfers transfers;
  for (const auto& array : arrays_) {
    if (array) array->time_transfers(transfers);
  }
  return transfers;
}

Reply Server::handle(const Upload& /*request*/) {
  try {
    for (Descriptor& contents : descriptors_) uploads_.keep(std::move(contents));
  } catch (const Error&) {
    cuda::call("cudaGetLastError");  // or the student's first call would be blamed
    throw;
  }
  return Done{};
}

Reply Server::handle(const Renew& request) {
  if (request.vacate) {
    if (!watch().allocations.empty() || lasting_settings() != settings_)
      return Failure{"the module has left something behind"};
    arrays_.clear();
    watch().pool.emplace();
  }
  *watch().activity = {};
  support::prove_gpu();
  gpu_.free_bytes = cuda::memory_bytes().free;
  return gpu_;
}

}  // namespace pmpp::worker
