#include "grader/simulator/instructions/texture_object.hpp"

#include <map>

namespace pmpp::simulator {
namespace {

struct Table {
  std::map<std::uint64_t, TextureObject> live;
  std::uint64_t last_handle = 0;
};

// Never destroyed: a program may free its textures from a static destructor.
Table& table() {
  static auto* const instance = new Table;
  return *instance;
}

}  // namespace

std::uint64_t create_texture_object(const TextureObject& texture) {
  const std::uint64_t handle = ++table().last_handle;
  table().live.emplace(handle, texture);
  return handle;
}

bool destroy_texture_object(std::uint64_t handle) {
  return table().live.erase(handle) != 0;
}

const TextureObject* find_texture_object(std::uint64_t handle) {
  const auto found = table().live.find(handle);
  return found == table().live.end() ? nullptr : &found->second;
}

}  // namespace pmpp::simulator
