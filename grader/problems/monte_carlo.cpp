// *price = a European call option's discounted payoff, averaged over n simulated paths
#include <numbers>

#include "grader/problems/problem.hpp"

namespace pmpp {
namespace {

// Up to here the reference follows the very same paths. Beyond, the closed form takes its place.
constexpr int most_paths_followed = 100'000;

Description describe() {
  return {.parameters = {{"price", Type::f32, Role::output},
                         {"spot", Type::f32, Role::scalar},
                         {"strike", Type::f32, Role::scalar},
                         {"rate", Type::f32, Role::scalar},
                         {"volatility", Type::f32, Role::scalar},
                         {"years", Type::f32, Role::scalar},
                         {"seed", Type::u32, Role::scalar},
                         {"n", Type::i32, Role::scalar}},
          .sizes = {{"n", 1, 1 << 26}},
          .golden = {{8}},
          .small = {{{1}}, {{3}}, {{33}}, {{255}}, {{256}}, {{257}}, {{1031}}},
          .counted = {{1 << 13}},
          .medium = {{{20'011}}, {{(1 << 18) + 5}}},
          .large = {{{(1 << 21) + 7}}, {{(1 << 24) + 3}}, {{1 << 26}}}};
}

// A logarithm, a root, a cosine and an exponential count as one operation each.
Work work(const Shape& shape) {
  return {.bytes = 4, .flops = 16.0 * shape.sizes[0]};
}

void generate(const Shape& shape, CaseBuilder& arguments) {
  Random& random = arguments.generator();
  const float spot = random.real(80, 120);
  arguments.output("price", {1});
  arguments.scalar("spot", spot);
  // Most paths pay, so that a dropped one shows, but far from all.
  arguments.scalar("strike", spot * random.real(0.85, 0.95));
  arguments.scalar("rate", random.real(0.03, 0.08));
  arguments.scalar("volatility", random.real(0.15, 0.3));
  arguments.scalar("years", random.real(1.2, 2));
  arguments.scalar("seed", static_cast<unsigned>(random.bits()));
  arguments.scalar("n", static_cast<int>(shape.sizes[0]));
}

// This and `normal` are the generator that the exercise's stub holds.
float uniform(unsigned seed, unsigned counter) {
  unsigned bits = seed + counter * 0x9E3779B9U;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  return (static_cast<float>(bits >> 9) + 0.5F) * 0x1p-23F;
}

template <class Real>
Real normal(unsigned seed, unsigned path) {
  const Real radius = std::sqrt(-2 * std::log(Real{uniform(seed, 2 * path)}));
  return radius * std::cos(2 * std::numbers::pi_v<Real> * uniform(seed, 2 * path + 1));
}

template <class Real>
struct Option {
  explicit Option(const Arguments& arguments)
      : spot(arguments.scalar<float>("spot")),
        strike(arguments.scalar<float>("strike")),
        seed(arguments.scalar<unsigned>("seed")),
        paths(arguments.scalar<int>("n")) {
    const Real years = arguments.scalar<float>("years");
    const Real growth = arguments.scalar<float>("rate") * years;
    spread = arguments.scalar<float>("volatility") * std::sqrt(years);
    drift = growth - spread * spread / 2;
    discount = std::exp(-growth);
  }

  /// The paths' part of the price.
  double share_of(std::size_t begin, std::size_t end) const {
    double sum = 0;
    for (std::size_t path = begin; path < end; ++path) {
      const Real at_expiry = spot * std::exp(drift + spread * normal<Real>(seed, path));
      sum += std::max(at_expiry - strike, least_payoff);
    }
    return discount * sum / paths;
  }
  double estimate() const { return share_of(0, paths); }

  Real spot;
  Real strike;
  unsigned seed;
  int paths;
  Real spread = 0;
  Real drift = 0;
  Real discount = 0;
  Real least_payoff = 0;
};

Expected black_scholes(const Option<double>& option) {
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  const double margin = (std::log(option.spot / option.strike) + option.drift) / option.spread;
  const double price =
      option.spot * below(margin + option.spread) - option.discount * option.strike * below(margin);
  // A payoff varies less than the share's discounted price, whose deviation this is.
  const double deviation = option.spot * std::sqrt(std::expm1(option.spread * option.spread));
  return {price, 7 * deviation / std::sqrt(option.paths)};
}

Expected follow_paths(const Option<double>& option) {
  const double price = option.estimate();
  // A path's rounding errors are relative to the share's price, not to the smaller payoff.
  return {price, 3e-6 * (option.strike + price) + sum_tolerance(option.paths, price)};
}

std::optional<Mistake> diagnose(const WrongResults& wrong) {
  const Option<double> right(wrong.arguments);
  const auto is = [&](double price) { return wrong.follow([=](std::size_t) { return price; }); };
  const double price = wrong.expected[0].value;
  if (is(price / right.discount)) {
    return Mistake{"not-discounted",
                   "That is the average payoff on the day of expiry. What is it worth today?"};
  }
  if (is(price * right.paths) || is(price * right.paths / right.discount)) {
    return Mistake{"not-averaged", "That is the sum over all paths. The price is their average."};
  }
  Option<double> other = right;
  other.least_payoff = -HUGE_VAL;
  if (is(other.estimate())) {
    return Mistake{"negative-payoffs",
                   "Paths that end below the strike count as losses in your sum. Nobody has to "
                   "use an option, so what does it pay then?"};
  }
  other = right;
  other.drift += right.spread * right.spread / 2;
  if (is(other.estimate())) {
    return Mistake{"drift",
                   "Your paths grow at the full rate. Compare your drift with the lesson's."};
  }
  return std::nullopt;
}

std::vector<Answer> answers(const Arguments& arguments) {
  const Option<double> option(arguments);
  const Expected expected =
      option.paths > most_paths_followed ? black_scholes(option) : follow_paths(option);
  return {{.output = "price", .at = [=](std::size_t) { return expected; }, .diagnose = diagnose}};
}

void run_on_cpu(const Arguments& arguments, CpuRun& cpu) {
  const Option<float> option(arguments);
  double price = 0;
  cpu.for_range(option.paths, [&](std::size_t begin, std::size_t end) {
    const double part = option.share_of(begin, end);
#pragma omp atomic
    price += part;
  });
  arguments.output<float>("price")[0] = static_cast<float>(price);
}

const RegisteredProblem problem({"monte-carlo", describe, work, generate, answers, run_on_cpu});

}  // namespace
}  // namespace pmpp
