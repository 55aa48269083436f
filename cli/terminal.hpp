#pragma once

#include <string>

namespace pmpp::cli {

/// While this lives, keys arrive one at a time and unechoed. The terminal gets its settings back at
/// the end, on any signal that can be caught, and for as long as Ctrl-Z has stopped pmpp. There can
/// be only one.
class KeyMode {
 public:
  /// Throws a UsageError if there is no terminal.
  KeyMode();
  KeyMode(const KeyMode&) = delete;
  KeyMode& operator=(const KeyMode&) = delete;
  /// Passes on the signal that asked pmpp to end, if one did.
  ~KeyMode();

  /// Whether Ctrl-C, SIGTERM or the like has come. They wait, so that the caller can clear up.
  static bool is_asked_to_end();
  /// What has been typed, less arrow and function keys. Call it when input is ready. A terminal
  /// that has closed gives Ctrl-D.
  static std::string read_keys();
};

inline constexpr char end_of_input = '\x04';

}  // namespace pmpp::cli
