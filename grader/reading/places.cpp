#include <fmt/core.h>

#include "grader/reading/readers.hpp"
#include "grader/support/text.hpp"

namespace pmpp::reading {
namespace {

/// Neighbouring rows, columns or elements, from `first` up to but not including `end`.
struct Run {
  std::int64_t first;
  std::int64_t end;
};

/// For each axis, the runs of lines across it in which most elements are wrong.
using Bands = std::vector<std::vector<Run>>;

std::vector<Run> find_runs(const Output& output, std::size_t axis) {
  const std::int64_t extent = output.extents[axis];
  std::vector<std::size_t> wrong(extent);
  for (std::size_t i = 0; i < output.actual.size(); ++i)
    wrong[output.coordinate(i, axis)] += output.is_wrong(i) ? 1 : 0;
  std::vector<Run> runs;
  for (std::int64_t at = 0; at < extent; ++at) {
    if (4 * wrong[at] * extent < 3 * output.actual.size()) continue;
    if (runs.empty() || runs.back().end != at) runs.push_back({at, at});
    ++runs.back().end;
  }
  return runs;
}

// Empty unless the bands hold every wrong element, and leave a good part of the output right.
std::optional<Bands> find_bands(const Output& output) {
  if (output.actual.size() < 32 || 3 * output.wrong_count() > 2 * output.actual.size())
    return std::nullopt;
  Bands bands;
  for (std::size_t axis = 0; axis < output.extents.size(); ++axis)
    bands.push_back(find_runs(output, axis));
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    bool explained = !output.is_wrong(i);
    for (std::size_t axis = 0; axis < bands.size() && !explained; ++axis) {
      const std::int64_t at = output.coordinate(i, axis);
      const auto run = std::ranges::upper_bound(bands[axis], at, {}, &Run::end);
      explained = run != bands[axis].end() && run->first <= at;
    }
    if (!explained) return std::nullopt;
  }
  return bands;
}

std::vector<Run> inner_runs(std::vector<Run> runs, std::int64_t extent) {
  std::erase_if(runs, [&](const Run& run) { return run.first == 0 || run.end == extent; });
  return runs;
}

// Whether thin runs touch the multiples of one tile size, all the way along the axis.
bool are_seams(const std::vector<Run>& runs, std::int64_t extent) {
  for (std::int64_t tile = std::max<std::int64_t>(runs[0].first, 4); tile <= runs[0].end; ++tile) {
    std::int64_t seam = 0;
    const auto is_next_seam = [&](const Run& run) {
      seam += tile;
      return run.first <= seam && seam <= run.end && 2 * (run.end - run.first) <= tile;
    };
    // The last seam may have merged with the far edge.
    if (std::ranges::all_of(runs, is_next_seam) && 2 * (extent - seam) <= 3 * tile) return true;
  }
  return false;
}

// "columns 15 to 16, 31 to 32 and so on"
std::string list_runs(const Output& output, std::size_t axis, const std::vector<Run>& runs) {
  constexpr std::size_t most = 3;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(runs.size(), most); ++i) {
    const auto [first, end] = runs[i];
    parts.push_back(end == first + 1 ? fmt::format("{}", first)
                                     : fmt::format("{} to {}", first, end - 1));
  }
  const bool several = runs.size() > 1 || runs[0].end > runs[0].first + 1;
  return fmt::format("{}{} {}{}", output.axis_name(axis), several ? "s" : "", join(parts, ", "),
                     runs.size() > most ? " and so on" : "");
}

std::string list_bands(const Output& output, const Bands& bands) {
  std::vector<std::string> parts;
  for (std::size_t axis = bands.size(); axis-- > 0;) {
    if (!bands[axis].empty()) parts.push_back(list_runs(output, axis, bands[axis]));
  }
  return join(parts, "; ");
}

}  // namespace

Guess read_seams(const Output& output) {
  const std::optional<Bands> bands = find_bands(output);
  if (!bands) return {};
  Bands seams;
  std::size_t count = 0;
  for (std::size_t axis = 0; axis < bands->size(); ++axis) {
    seams.push_back(inner_runs((*bands)[axis], output.extents[axis]));
    if (!seams[axis].empty() && !are_seams(seams[axis], output.extents[axis])) return {};
    count += seams[axis].size();
  }
  // A whole line that is wrong says more than a single element.
  if (count < (bands->size() == 1 ? 3 : 2)) return {};
  const std::string where = list_bands(output, seams);
  if (output.is_only_unwritten()) {
    return Mistake{"tile-seams",
                   fmt::format("{} has gaps at regular steps ({}), as if between tiles. Does each "
                               "block start where the outputs of the last one end?",
                               output.name, where)};
  }
  return Mistake{"tile-seams",
                 fmt::format("{} is wrong at regular steps ({}), as if where tiles meet. An output "
                             "there needs inputs from the next tile: does the halo reach the full "
                             "radius, on both sides?",
                             output.name, where)};
}

Guess read_edges(const Output& output) {
  const std::optional<Bands> bands = find_bands(output);
  if (!bands) return {};
  bool near_side = false;
  bool from_tile_start = true;
  std::int64_t thickest = 0;
  for (std::size_t axis = 0; axis < bands->size(); ++axis) {
    if (!inner_runs((*bands)[axis], output.extents[axis]).empty()) return {};
    for (const Run& run : (*bands)[axis]) {
      near_side = near_side || run.first == 0;
      from_tile_start = from_tile_start && run.first % 8 == 0 && run.end - run.first < run.first;
      thickest = std::max(thickest, run.end - run.first);
    }
  }
  const std::string fact =
      fmt::format("{} is {} only in {}.", output.name,
                  output.is_only_unwritten() ? "unwritten" : "wrong", list_bands(output, *bands));
  if (!near_side && from_tile_start) {
    return Mistake{"last-tile",
                   fact +
                       " That is where a tile or block would stick out past the edge. Threads "
                       "with no output of their own may still have loads to do, and what is "
                       "not loaded needs a harmless value."};
  }
  const auto has_runs = [](const std::vector<Run>& runs) { return !runs.empty(); };
  if (std::ranges::count_if(*bands, has_runs) == 1 &&
      std::ranges::find_if(*bands, has_runs)->front().first == 1) {
    return Mistake{"all-but-the-first",
                   fact +
                       " The first one starts at 0, however far apart you take them to be. Check "
                       "how you find the start of the others, in each array."};
  }
  if (thickest > 16) return {};
  return Mistake{"border-only",
                 fact +
                     " The inside is right, so look at what the lesson says about the edges: "
                     "which neighbours exist there, and what stands in for the others?"};
}

}  // namespace pmpp::reading
