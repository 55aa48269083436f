#pragma once

#include <string>
#include <thread>

namespace pmpp {

/// While it lives, and once the work has taken a noticeable time, a line on the terminal says what
/// pmpp is doing and for how long. It leaves nothing behind, and writes nothing to a pipe or file.
class BusyLine {
 public:
  explicit BusyLine(const std::string& activity);

 private:
  std::jthread drawing_;
};

/// "Checking ch10-reduction (2 of 5)", or without the count for one alone.
std::string step_text(const std::string& activity, std::size_t index, std::size_t count);

/// Replaces the line that the cursor is on, with as much of `text` as fits on it.
void redraw_line(int descriptor, const std::string& text);

}  // namespace pmpp
