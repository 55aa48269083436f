#include "grader/problems/softmax_parts.hpp"

#include "grader/problems/fast_exp.hpp"
#include "grader/problems/term_sum.hpp"

namespace pmpp {
namespace {

bool has_extreme_scores(const Shape& shape) {
  return shape.variant == "huge scores" || shape.variant == "very negative scores";
}

[[gnu::always_inline]] inline const float* key_of(const Context& context, std::size_t token) {
  return token + 1 == context.count ? context.last_key : context.keys + token * head_size;
}

[[gnu::always_inline]] inline const float* value_of(const Context& context, std::size_t token) {
  return token + 1 == context.count ? context.last_value : context.values + token * head_size;
}

PMPP_VECTORISED void normalise(float* scores, std::size_t count) {
  float largest = -INFINITY;
#pragma omp simd reduction(max : largest)
  for (std::size_t i = 0; i < count; ++i) largest = scores[i] > largest ? scores[i] : largest;
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) {
    scores[i] = exp_of_negative(scores[i] - largest);
    sum += scores[i];
  }
  const float factor = 1 / sum;
  for (std::size_t i = 0; i < count; ++i) scores[i] *= factor;
}

PMPP_VECTORISED void mix(const Context& context, float* scores, float* __restrict output) {
  for (std::size_t token = 0; token < context.count; ++token) {
    const float* key = key_of(context, token);
    float lanes[8] = {};
    for (int first = 0; first < head_size; first += 8) {
#pragma omp simd
      for (int i = 0; i < 8; ++i) lanes[i] += context.query[first + i] * key[first + i];
    }
    float dot = 0;
    for (const float lane : lanes) dot += lane;
    scores[token] = dot / 8;
  }
  normalise(scores, context.count);
  for (std::size_t token = 0; token < context.count; ++token) {
    const float* value = value_of(context, token);
    for (int d = 0; d < head_size; ++d) output[d] += scores[token] * value[d];
  }
}

}  // namespace

void softmax_on_cpu(float* scores, std::size_t count) {
  normalise(scores, count);
}

std::optional<Mistake> diagnose_exponent_range(const WrongResults& wrong) {
  const Shape& shape = wrong.arguments.shape;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!has_extreme_scores(shape) || std::ranges::any_of(wrong.actual, is_finite))
    return std::nullopt;
  return Mistake{"exponent-range",
                 "The scores of this case are very large or very negative. expf is infinite above "
                 "88 and 0 below -104, and either makes the division NaN. Do you subtract the true "
                 "maximum first, also when it is negative? If ordinary scores give NaN too, look "
                 "for infinity minus infinity."};
}

void generate_queries(CaseBuilder& arguments, const Shape& shape, std::string_view name,
                      const Extents& extents) {
  const float sign = shape.variant == "very negative scores" ? -1 : 1;
  const bool extreme = has_extreme_scores(shape);
  arguments.random<float>(name, extents, [=](Random& random) {
    return extreme ? sign * random.real(3.5, 4.2) : random.real(-3, 3);
  });
}

void generate_keys(CaseBuilder& arguments, const Shape& shape, std::string_view name,
                   const Extents& extents) {
  const bool extreme = has_extreme_scores(shape);
  arguments.random<float>(name, extents, [=](Random& random) {
    return extreme ? random.real(3.5, 4.2) : random.signed_real();
  });
}

std::vector<Expected> attend(const Context& context, double scale) {
  std::vector<double> weights(context.count);
  double score_error = 0;
  for (std::size_t token = 0; token < context.count; ++token) {
    const float* key = key_of(context, token);
    TermSum score;
    for (int d = 0; d < head_size; ++d) score.add(scale * context.query[d] * key[d]);
    weights[token] = score.value;
    score_error = std::max(score_error, score.expected().tolerance);
  }
  const double largest = std::ranges::max(weights);
  double total = 0;
  for (double& weight : weights) {
    weight = std::exp(weight - largest);
    total += weight;
  }

  std::vector<TermSum> sums(head_size);
  for (std::size_t token = 0; token < context.count; ++token) {
    const float* value = value_of(context, token);
    const double share = weights[token] / total;
    for (int d = 0; d < head_size; ++d) sums[d].add(share * value[d]);
  }
  // A score's error is its weight's relative error. The fast exponential adds a little.
  std::vector<Expected> outputs;
  outputs.reserve(head_size);
  for (const TermSum& sum : sums) outputs.push_back(sum.expected(score_error + 4e-6));
  return outputs;
}

void attend_on_cpu(const Context& context, float* output) {
  std::vector<float> scores(context.count);
  mix(context, scores.data(), output);
}

}  // namespace pmpp
