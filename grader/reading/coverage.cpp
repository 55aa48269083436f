#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/reading/readers.hpp"
#include "grader/support/text.hpp"

namespace pmpp::reading {
namespace {

constexpr std::size_t warp = 32;

std::size_t volume(const Index3& size) {
  return std::size_t{size[0]} * size[1] * size[2];
}

// "column" or "3 columns", to follow "the last".
std::string last_few(std::size_t count, const char* noun) {
  return count == 1 ? noun : counted(count, noun);
}

// How many leading elements are right, if hardly any are after them.
std::optional<std::size_t> right_beginning(const Output& output) {
  std::size_t right = 0;
  while (right < output.actual.size() && !output.is_wrong(right)) ++right;
  const std::size_t rest = output.actual.size() - right;
  if (right == 0 || rest == 0 || 10 * output.wrong_count() < 9 * rest) return std::nullopt;
  return right;
}

// The extents of the written part, if that is a right and solid box in the first corner.
std::optional<Extents> written_box(const Output& output) {
  if (!output.is_only_unwritten()) return std::nullopt;
  Extents box(output.extents.size(), 0);
  std::size_t written = 0;
  for (std::size_t i = 0; i < output.states.size(); ++i) {
    if (output.states[i] == State::unwritten) continue;
    ++written;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
      box[axis] = std::max(box[axis], output.coordinate(i, axis) + 1);
  }
  if (written == 0 || written != element_count(box) * output.channels) return std::nullopt;
  return box;
}

Mistake same_elements(const Output& output, const Launch& launch) {
  return {"first-block-only",
          fmt::format("You launched {} blocks, but only one block's worth of {} was written. Does "
                      "every block handle the same elements? Where is blockIdx in the index?",
                      format_count(volume(launch.grid)), output.name)};
}

// The first `written` places were written, in memory's order.
Mistake describe_tail(const Output& output, std::size_t written) {
  const std::size_t count = output.actual.size() / output.channels;
  const std::string missing = fmt::format("the last {} of {} never got a value",
                                          last_few(count - written, "element"), output.name);
  for (const Launch& launch : output.launches) {
    const std::size_t block = volume(launch.block);
    const std::size_t threads = block * volume(launch.grid);
    if (written == block && threads > block) return same_elements(output, launch);
    if (written != threads) continue;
    return {"tail-unwritten",
            fmt::format("You launched {} for {} elements, and {}. {}", counted(threads, "thread"),
                        format_count(count), missing,
                        count - written < block
                            ? "Integer division rounds down: what happens to the last, partly "
                              "filled block?"
                            : "Either the grid grows with the array, or each thread takes more "
                              "than one element.")};
  }
  return {"tail-unwritten",
          fmt::format("The first {} of {} elements are right, and {}. Do the blocks, the bounds "
                      "check and each loop reach the very end?",
                      format_count(written), format_count(count), missing)};
}

// What the launch says about an axis that is written only up to `written`.
std::string blame_grid(const Output& output, std::size_t axis, std::int64_t written) {
  const std::size_t direction = output.extents.size() - 1 - axis;
  if (output.launches.size() != 1 || direction > 2) return {};
  const std::int64_t blocks = output.launches[0].grid[direction];
  const std::int64_t threads = output.launches[0].block[direction];
  const char letter = "xyz"[direction];
  if (written == blocks * threads) {
    return fmt::format("Along {} you launched {} for {}. {}", letter, counted(written, "thread"),
                       counted(output.extents[axis], output.axis_name(axis)),
                       output.extents[axis] - written < threads
                           ? "Integer division rounds down: what happens to the last, partly "
                             "filled block? And is that side of the grid computed from the right "
                             "size?"
                           : "Which size is that side of the grid computed from?");
  }
  if (written % blocks != 0 || written / blocks >= threads || 2 * written / blocks < threads)
    return {};
  return fmt::format(
      "Along {} that is {} for each block, though a block has {} threads there. Do you count "
      "blocks by their threads (the input tile), or by the outputs that each one writes?",
      letter, counted(written / blocks, output.axis_name(axis)), threads);
}

Mistake describe_far_edge(const Output& output, const Extents& box) {
  std::vector<std::string> missing;
  std::string question;
  for (const Launch& launch : output.launches) {
    bool is_one_block = volume(launch.grid) > 1 && box.size() <= 3;
    for (std::size_t axis = 0; axis < box.size() && is_one_block; ++axis) {
      const std::int64_t threads = launch.block[box.size() - 1 - axis];
      const std::int64_t reach = threads * launch.grid[box.size() - 1 - axis];
      is_one_block =
          box[axis] == std::min(threads, output.extents[axis]) && reach >= output.extents[axis];
    }
    if (is_one_block) return same_elements(output, launch);
  }
  for (std::size_t axis = box.size(); axis-- > 0;) {
    if (box[axis] == output.extents[axis]) continue;
    missing.push_back(last_few(output.extents[axis] - box[axis], output.axis_name(axis)));
    if (question.empty()) question = blame_grid(output, axis, box[axis]);
  }
  if (question.empty()) {
    question =
        "Does the grid reach that far? Count the outputs that one block writes, and round the "
        "number of blocks up.";
  }
  return {"far-edge-unwritten",
          fmt::format("The last {} of {} never got a value. {}", join(missing, " and the last "),
                      output.name, question)};
}

}  // namespace

Guess read_first_quarter(const Output& output) {
  const std::size_t bytes = facts_of(output.type).bytes;
  const std::size_t part = output.actual.size() / bytes;
  const std::optional<std::size_t> right = right_beginning(output);
  // An element of which only some bytes arrived can still be right. Whole warps suggest a grid.
  if (bytes == 1 || part < 4 || !right || *right < part || *right > part + 1) return {};
  if (output.actual.size() % (warp * bytes) == 0 || *right % (warp * warp) == 0) return {};
  return Mistake{"first-quarter",
                 fmt::format("Only the first {} of {} is right: {} elements, or about {} bytes. "
                             "cudaMemcpy, cudaMemset and cudaMalloc take their sizes in bytes. "
                             "Does one of them get a count of elements?",
                             bytes == 4 ? "quarter" : "eighth", output.name, format_count(*right),
                             format_count(output.actual.size()))};
}

Guess read_unwritten_end(const Output& output) {
  const std::optional<Extents> box = written_box(output);
  if (box && box->size() > 1) return describe_far_edge(output, *box);
  const auto first = std::ranges::find(output.states, State::unwritten);
  const std::size_t written = first - output.states.begin();
  const std::size_t unwritten = std::ranges::count(output.states, State::unwritten);
  if (!output.is_only_unwritten() || written == 0 || unwritten == 0 ||
      written + unwritten != output.states.size()) {
    return {};
  }
  return describe_tail(output, written / output.channels);
}

Guess read_first_block(const Output& output) {
  const std::optional<std::size_t> right = right_beginning(output);
  if (output.extents.size() != 1 || !right || *right < warp || *right % warp > 1 ||
      output.wrong_count() < warp) {
    return {};
  }
  const std::size_t size = *right / warp * warp;
  const std::string fact =
      fmt::format("The first {} elements of {} are right, and hardly any later.",
                  format_count(*right), output.name);
  const auto is_block = [&](const Launch& launch) {
    const std::size_t threads = volume(launch.block);
    const std::size_t blocks = (output.actual.size() + size - 1) / size;
    return volume(launch.grid) > 1 && (size == threads || volume(launch.grid) == blocks);
  };
  const bool unknown = output.launches.empty() && size > warp && size <= 2048;
  if (unknown || std::ranges::any_of(output.launches, is_block)) {
    return Mistake{"first-block-only",
                   fact +
                       " What must the second block do differently from the first? Does each "
                       "index include blockIdx, and does a block need anything from those "
                       "before it?"};
  }
  if (size > warp) return {};
  return Mistake{"beyond-one-warp",
                 fact + " A warp has 32 threads. How do values get from one warp to the next?"};
}

}  // namespace pmpp::reading
