#pragma once

#include "grader/problems/problem.hpp"

// What softmax and the attention problems share.
namespace pmpp {

/// The numbers in one query, key or value.
inline constexpr std::int64_t head_size = 64;

/// Replaces scores by their softmax, for a CPU version.
void softmax_on_cpu(float* scores, std::size_t count);

/// Names the NaNs of a softmax that forgot the maximum, in the cases that are made to show it.
std::optional<Mistake> diagnose_exponent_range(const WrongResults& wrong);

/// Queries and keys. In the variants "huge scores" and "very negative scores", all scores lie
/// beyond the range of a float's exponential.
void generate_queries(CaseBuilder& arguments, const Shape& shape, std::string_view name,
                      const Extents& extents);
void generate_keys(CaseBuilder& arguments, const Shape& shape, std::string_view name,
                   const Extents& extents);

/// One query, and the keys and values that it sees. The last pair may lie apart from the others.
struct Context {
  const float* query;
  const float* keys;
  const float* values;
  std::size_t count;
  const float* last_key = keys + (count - 1) * head_size;
  const float* last_value = values + (count - 1) * head_size;
};

/// The `head_size` outputs of attention, in double precision.
std::vector<Expected> attend(const Context& context, double scale = 0.125);
/// The same for a CPU version. It adds to `output`.
void attend_on_cpu(const Context& context, float* output);

}  // namespace pmpp
