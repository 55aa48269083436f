#include "grader/worker/child/library.hpp"

#include <dlfcn.h>

#include "grader/support/error.hpp"

namespace pmpp::worker {

Library::Library(const std::string& path, bool global)
    : handle_(dlopen(path.c_str(), RTLD_NOW | (global ? RTLD_GLOBAL : RTLD_LOCAL))) {
  if (handle_ == nullptr) throw Error(dlerror());
}

void* Library::find(const char* name) const {
  return dlsym(handle_, name);
}

void* Library::require(const char* name) const {
  void* symbol = find(name);
  if (symbol == nullptr) throw Error(std::string("no function called ") + name);
  return symbol;
}

}  // namespace pmpp::worker
