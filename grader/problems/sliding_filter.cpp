#include "grader/problems/sliding_filter.hpp"

namespace pmpp {
namespace {

using Index = std::int64_t;

double pixel(const SlidingFilter& job, Index x, Index y) {
  const bool inside = x >= 0 && x < job.width && y >= 0 && y < job.height;
  return inside ? job.input[y * job.width + x] : 0;
}

// `under(x, y, dx, dy)` is the value that the weight at (dx, dy) multiplies for the output (x, y).
template <class Under>
Expected weighted_sum(const SlidingFilter& job, std::size_t index, Under under) {
  const Index x = index % job.width;
  const Index y = index / job.width;
  const float* weight = job.filter.data();
  double sum = 0;
  double magnitude = 0;
  for (Index dy = -job.radius_y; dy <= job.radius_y; ++dy) {
    for (Index dx = -job.radius_x; dx <= job.radius_x; ++dx) {
      const double product = *weight++ * under(x, y, dx, dy);
      sum += product;
      magnitude += std::abs(product);
    }
  }
  return {sum, sum_tolerance(job.filter.size(), magnitude)};
}

template <class Under>
bool follows(const SlidingFilter& job, const WrongResults& wrong, Under under) {
  return wrong.follow([&](std::size_t i) { return weighted_sum(job, i, under).value; });
}

std::optional<Mistake> diagnose_filter(const SlidingFilter& job, const WrongResults& wrong) {
  // Zeros would fit any story in which enough weights go missing.
  if (std::ranges::all_of(wrong.actual, [](double value) { return value == 0; }))
    return std::nullopt;
  const auto moved = [&](auto place) {
    return follows(job, wrong, [&](Index x, Index y, Index dx, Index dy) {
      const auto [right, down] = place(dx, dy);
      return pixel(job, x + right, y + down);
    });
  };
  if (moved([](Index dx, Index dy) { return std::pair(-dx, -dy); })) {
    return Mistake{"filter-flipped",
                   "These are the results of the filter back to front. Its first weight belongs to "
                   "the neighbour with the lowest index."};
  }
  if (job.radius_y > 0 && moved([](Index dx, Index dy) { return std::pair(dy, dx); })) {
    return Mistake{"filter-transposed",
                   "These are the results of the filter with its rows and columns exchanged. It is "
                   "row-major, like the picture."};
  }
  if (follows(job, wrong, [&](Index x, Index y, Index dx, Index dy) {
        const bool is_last = dx == job.radius_x || (job.radius_y > 0 && dy == job.radius_y);
        return is_last ? 0 : pixel(job, x + dx, y + dy);
      })) {
    return Mistake{"filter-cut-short",
                   "The far end of the filter is left out. It reaches one radius to each side of "
                   "its middle: how many weights across is that?"};
  }
  // As many bytes as there are weights end inside one, and leave it next to zero.
  if (follows(job, wrong, [&](Index x, Index y, Index dx, Index dy) {
        const std::size_t weight = (dy + job.radius_y) * (2 * job.radius_x + 1) + dx + job.radius_x;
        return weight < job.filter.size() / sizeof(float) ? pixel(job, x + dx, y + dy) : 0;
      })) {
    return Mistake{"filter-partly-copied",
                   "Only the first quarter of the weights took part. A copy's size is in bytes: "
                   "did it get a number of weights?"};
  }
  for (const Index way : {-1, 1}) {
    if (moved([&](Index dx, Index dy) {
          return std::pair(dx + way * job.radius_x, dy + way * job.radius_y);
        })) {
      return Mistake{"off-centre",
                     "Each result lies one radius away from where it belongs. An output goes with "
                     "the middle of the filter, not with one of its ends."};
    }
  }
  return std::nullopt;
}

std::optional<Mistake> diagnose_border(const SlidingFilter& job, const WrongResults& wrong) {
  if (follows(job, wrong, [&](Index x, Index y, Index dx, Index dy) {
        return pixel(job, std::clamp<Index>(x + dx, 0, job.width - 1),
                     std::clamp<Index>(y + dy, 0, job.height - 1));
      })) {
    return Mistake{"edge-repeated",
                   "Beyond an edge you repeat the nearest element. Here everything beyond an edge "
                   "counts as zero."};
  }
  if (job.radius_y > 0 && follows(job, wrong, [&](Index x, Index y, Index dx, Index dy) {
        const Index flat = (y + dy) * job.width + x + dx;
        return flat >= 0 && flat < std::ssize(job.input) ? double{job.input[flat]} : 0;
      })) {
    return Mistake{"row-wrap",
                   "Past the end of a row you read the start of the next one, which is what lies "
                   "there in memory. Is the column tested on its own?"};
  }
  return std::nullopt;
}

// Adds to the columns `begin` to `end` of row y, a weight at a time.
PMPP_VECTORISED void filter_stretch(const SlidingFilter& job, Index y, Index begin, Index end,
                                    float* __restrict output_row) {
  const float* weight = job.filter.data();
  for (Index dy = -job.radius_y; dy <= job.radius_y; ++dy) {
    for (Index dx = -job.radius_x; dx <= job.radius_x; ++dx) {
      const float factor = *weight++;
      if (y + dy < 0 || y + dy >= job.height) continue;
      const float* row = job.input.data() + (y + dy) * job.width;
      const Index last = std::min(end, job.width - dx);
      for (Index x = std::max(begin, -dx); x < last; ++x) output_row[x] += factor * row[x + dx];
    }
  }
}

}  // namespace

Answer SlidingFilter::answer(double extra_tolerance) const {
  const auto at = [job = *this, extra_tolerance](std::size_t i) {
    Expected expected = weighted_sum(
        job, i, [&](Index x, Index y, Index dx, Index dy) { return pixel(job, x + dx, y + dy); });
    expected.tolerance += extra_tolerance;
    return expected;
  };
  const auto diagnose = [job = *this](const WrongResults& wrong) {
    const std::optional<Mistake> mistake = diagnose_filter(job, wrong);
    return mistake ? mistake : diagnose_border(job, wrong);
  };
  return {.output = "output", .at = at, .diagnose = diagnose};
}

void SlidingFilter::run_on_cpu(std::span<float> output, CpuRun& cpu) const {
  constexpr Index stretch = 2048;  // stays in the first-level cache while every weight passes
  const Index per_row = (width + stretch - 1) / stretch;
  cpu.for_range(height * per_row, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const Index y = i / per_row;
      const Index x = i % per_row * stretch;
      filter_stretch(*this, y, x, std::min(x + stretch, width), &output[y * width]);
    }
  });
}

}  // namespace pmpp
