#pragma once

#include <string>

namespace pmpp::worker {

/// A shared library, loaded for good.
class Library {
 public:
  Library() = default;
  /// `global` lets libraries loaded later resolve against it. Throws with the loader's message.
  Library(const std::string& path, bool global);

  explicit operator bool() const { return handle_ != nullptr; }
  /// Null if there is no such symbol.
  void* find(const char* name) const;
  /// Throws if there is no such symbol.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(require(name));
  }

 private:
  void* require(const char* name) const;

  void* handle_ = nullptr;
};

}  // namespace pmpp::worker
