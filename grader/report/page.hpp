#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "grader/support/error.hpp"

namespace pmpp {

enum class Tone { plain, strong, faint, good, bad, warning, code };

/// Text for a terminal or a pipe. Everything written to it is made printable, so that a student's
/// text cannot steer the terminal. Colour is for terminals only, and NO_COLOR turns it off.
class Page {
 public:
  explicit Page(std::FILE* stream);
  /// Plain text, which goes nowhere but to text().
  Page() = default;
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page();

  /// Adds to the current line.
  Page& put(std::string_view text, Tone tone = Tone::plain);
  /// Adds to the current line and ends it.
  Page& line(std::string_view text = {}, Tone tone = Tone::plain);
  /// Wrapped to the terminal's width.
  Page& paragraph(std::string_view text, std::size_t indent = 0, Tone tone = Tone::plain);
  /// An error's cause and then its remedy.
  Page& explain(const Error& error, std::size_t indent = 0);

  const std::string& text() const { return text_; }
  std::size_t width() const { return width_; }
  bool is_coloured() const { return coloured_; }

 private:
  std::FILE* stream_ = nullptr;
  bool coloured_ = false;
  std::size_t width_ = 100;
  std::string text_;
};

}  // namespace pmpp
