#include "grader/analysis/measurement_cache.hpp"

#include <cstdlib>
#include <thread>

#include "grader/support/files.hpp"
#include "grader/support/host.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;

TEST_CASE("a busy machine's measurement is used again only if that was asked, and not for long") {
  const TemporaryFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  std::vector<std::jthread> load(8 * static_cast<std::size_t>(usable_cores()));
  for (std::jthread& thread : load) {
    thread = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
  double runs = 0;
  const auto ask = [&](const char* key, WhenBusy when_busy) {
    return measure_once(key, 1, [&] { return std::vector{++runs}; }, when_busy).front();
  };
  CHECK(ask("score", WhenBusy::forget) == 1);
  CHECK(ask("score", WhenBusy::forget) == 2);
  CHECK(ask("report", WhenBusy::keep_for_a_while) == 3);
  CHECK(ask("report", WhenBusy::keep_for_a_while) == 3);
  for (const auto& entry : fs::recursive_directory_iterator(cache.path()))
    fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(1));
  CHECK(ask("report", WhenBusy::keep_for_a_while) == 4);
}
