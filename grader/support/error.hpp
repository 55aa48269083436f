#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace pmpp {

/// A failure that is no verdict on a student's code: its cause, and what to do about it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, std::string remedy = {})
      : std::runtime_error(cause), remedy_(std::move(remedy)) {}
  const std::string& remedy() const { return remedy_; }

 private:
  std::string remedy_;
};

/// The command line, or a file that it names, is wrong. Any other Error means "could not judge".
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Throws an Error that says `action` failed, with errno's explanation.
[[noreturn]] void throw_errno(const std::string& action);

}  // namespace pmpp
