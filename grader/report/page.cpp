#include "grader/report/page.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp {

Page::Page(std::FILE* stream) : stream_(stream) {
  if (isatty(fileno(stream)) == 0) return;
  coloured_ = environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col >= 40) {
    width_ = std::min<std::size_t>(width_, size.ws_col);
  }
}

Page::~Page() {
  if (stream_ == nullptr) return;
  std::fwrite(text_.data(), 1, text_.size(), stream_);
  std::fflush(stream_);
}

Page& Page::put(std::string_view text, Tone tone) {
  constexpr const char* codes[] = {"",           "\033[1m",    "\033[2m", "\033[1;32m",
                                   "\033[1;31m", "\033[1;33m", "\033[36m"};
  const bool styled = coloured_ && tone != Tone::plain;
  if (styled) text_ += codes[static_cast<int>(tone)];
  text_ += printable(text);
  if (styled) text_ += "\033[0m";
  return *this;
}

Page& Page::line(std::string_view text, Tone tone) {
  put(text, tone);
  text_ += '\n';
  return *this;
}

Page& Page::paragraph(std::string_view text, std::size_t indent, Tone tone) {
  for (const std::string& piece : wrap(text, width_ - indent))
    put(std::string(indent, ' ')).line(piece, tone);
  return *this;
}

Page& Page::explain(const Error& error, std::size_t indent) {
  return paragraph(error.what(), indent).paragraph(error.remedy(), indent);
}

}  // namespace pmpp
