// For each day of each price series, the mean and standard deviation of its last `window` days.
#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

Description describe() {
  return {.parameters = {{"prices", Type::f32, Role::input},
                         {"mean", Type::f32, Role::output},
                         {"volatility", Type::f32, Role::output},
                         {"series", Type::i32, Role::scalar},
                         {"days", Type::i32, Role::scalar},
                         {"window", Type::i32, Role::scalar}},
          .sizes = {{"series", 1, 8192}, {"days", 1, 4096}, {"window", 1, 300}},
          .golden = {{2, 5, 3}},
          .small = {{{1, 1, 1}},
                    {{3, 2, 2}},
                    {{2, 7, 20}},
                    {{2, 33, 1}},
                    {{5, 64, 4}},
                    {{2, 255, 7}},
                    {{2, 256, 5}},
                    {{3, 257, 2}},
                    {{2, 1031, 9}},
                    {{1, 331, 300}}},
          .counted = {{4, 1024, 32}},
          .medium = {{{301, 9, 5}}, {{7, 4093, 20}}},
          .large = {{{64, 4096, 32}}, {{509, 2521, 32}}, {{2048, 4093, 32}}, {{8192, 4096, 32}}}};
}

Work work(const Shape& shape) {
  const double prices = shape.sizes[0] * shape.sizes[1];
  return {.bytes = 12 * prices, .flops = 4.0 * shape.sizes[2] * prices};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  const int series = shape.sizes[0];
  const int days = shape.sizes[1];
  // A random walk on a leash: as in real prices, the level dwarfs the changes.
  Random& random = arguments.generator();
  float drift = 0;
  for (float& price : arguments.sliding<float>("prices", {series, days})) {
    drift = 0.95F * drift + random.signed_real();
    price = 500 + drift;
  }
  arguments.output("mean", {series, days});
  arguments.output("volatility", {series, days});
  arguments.scalar("series", series);
  arguments.scalar("days", days);
  arguments.scalar<int>("window", shape.sizes[2]);
}

struct Statistics {
  double count = 0;
  double mean = 0;
  double variance = 0;

  /// An error in the mean moves the standard deviation by no more than its own size.
  double tolerance() const { return sum_tolerance(count, mean) + 0x1p-22 * mean; }
};

struct Windows {
  std::span<const float> prices;
  std::size_t days;
  std::size_t length;

  explicit Windows(const Arguments& arguments)
      : prices(arguments.input<float>("prices")),
        days(arguments.scalar<int>("days")),
        length(arguments.scalar<int>("window")) {}

  Statistics ending_at(std::size_t index) const {
    const std::size_t count = std::min(length, index % days + 1);
    const auto window = prices.subspan(index + 1 - count, count);
    Statistics found{.count = static_cast<double>(count)};
    for (const double price : window) found.mean += price;
    found.mean /= count;
    for (const double price : window) found.variance += (price - found.mean) * (price - found.mean);
    found.variance /= count;
    return found;
  }
};

std::optional<Mistake> diagnose_mean(const WrongResults& wrong) {
  const Windows windows(wrong.arguments);
  const auto over_whole_window = [&](std::size_t i) {
    const Statistics right = windows.ending_at(i);
    return right.mean * right.count / windows.length;
  };
  if (!wrong.follow(over_whole_window)) return std::nullopt;
  return Mistake{"short-windows",
                 "The first days of each series come out too low. Their windows hold fewer prices "
                 "than the later ones: what do you divide their sum by?"};
}

std::optional<Mistake> diagnose_volatility(const WrongResults& wrong) {
  const Windows windows(wrong.arguments);
  if (wrong.follow([&](std::size_t i) { return windows.ending_at(i).variance; })) {
    return Mistake{"variance", "These are variances: the squares of what is asked for."};
  }
  if (wrong.follow([&](std::size_t i) {
        const Statistics right = windows.ending_at(i);
        return std::sqrt(right.variance * right.count / (right.count - 1));
      })) {
    return Mistake{"sample-deviation",
                   "You divide the squares by one less than their number, as for a sample. This "
                   "exercise asks for their plain mean."};
  }
  for (std::size_t i = 0; i < wrong.actual.size(); ++i) {
    const Statistics right = windows.ending_at(i);
    // A variance that rounding made negative has the root NaN.
    const double variance = std::isnan(wrong.actual[i]) ? 0 : wrong.actual[i] * wrong.actual[i];
    if (std::abs(variance - right.variance) > 2 * right.mean * right.tolerance())
      return std::nullopt;
  }
  return Mistake{"cancellation",
                 "The volatility is roughly right, but has lost most of its digits. Do you "
                 "subtract two large and nearly equal numbers? The square of a price is about "
                 "250,000, where floats lie 0.016 apart."};
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Windows windows(arguments);
  const auto mean = [=](std::size_t i) {
    const Statistics right = windows.ending_at(i);
    return Expected{right.mean, right.tolerance()};
  };
  const auto volatility = [=](std::size_t i) {
    const Statistics right = windows.ending_at(i);
    return Expected{std::sqrt(right.variance), right.tolerance()};
  };
  return {{.output = "mean", .at = mean, .diagnose = diagnose_mean},
          {.output = "volatility", .at = volatility, .diagnose = diagnose_volatility}};
}

// The inner loops run along the days, so that they fill vectors.
PMPP_VECTORISED void analyse(const float* prices, float* __restrict mean,
                             float* __restrict volatility, int days, int window) {
  for (int back = 0; back < window; ++back) {
    for (int day = back; day < days; ++day) mean[day] += prices[day - back];
  }
  for (int day = 0; day < days; ++day) mean[day] /= std::min(window, day + 1);
  for (int back = 0; back < window; ++back) {
    for (int day = back; day < days; ++day) {
      const float distance = prices[day - back] - mean[day];
      volatility[day] += distance * distance;
    }
  }
  for (int day = 0; day < days; ++day)
    volatility[day] = std::sqrt(volatility[day] / std::min(window, day + 1));
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Windows windows(arguments);
  const auto mean = arguments.output<float>("mean");
  const auto volatility = arguments.output<float>("volatility");
  const std::size_t days = windows.days;
  cpu.for_range(mean.size() / days, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin * days; first < end * days; first += days)
      analyse(&windows.prices[first], &mean[first], &volatility[first], days, windows.length);
  });
}

const RegisteredProblem problem({"moving-average", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
