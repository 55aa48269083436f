#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "grader/simulator/device/routine.hpp"

namespace pmpp::simulator {

/// The names that one function declares, by scope, and the layout of its frame.
class Symbols {
 public:
  /// A register of the PTX. Numbers are given in the order of first use.
  struct Register {
    std::uint32_t number;
    Type type;
  };

  explicit Symbols(const ptx::Function& function);

  std::optional<Register> find_register(std::string_view name, unsigned scope);
  [[nodiscard]] const ptx::Variable* find_variable(std::string_view name, unsigned scope) const;
  [[nodiscard]] const ptx::Label* find_label(std::string_view name, unsigned scope) const;

  /// A number for a register that the PTX does not name.
  std::uint32_t new_register() {
    register_names_.emplace_back();
    return static_cast<std::uint32_t>(register_names_.size() - 1);
  }
  /// By number.
  [[nodiscard]] const std::vector<std::string_view>& register_names() const {
    return register_names_;
  }

  /// Where a local variable, a call's parameter or a device function's parameter lies.
  [[nodiscard]] std::optional<Extent> extent_of(const ptx::Variable& variable) const;
  [[nodiscard]] std::uint64_t frame_bytes() const { return frame_bytes_; }

 private:
  struct Key {
    std::string_view name;
    unsigned scope;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>{}(key.name) + key.scope;
    }
  };
  using Table = std::unordered_map<Key, const void*, Hash>;

  [[nodiscard]] const void* find(const Table& table, std::string_view name, unsigned scope) const;
  void lay_out_frame();

  const ptx::Function& function_;
  Table registers_;
  Table register_ranges_;
  Table variables_;
  Table labels_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<std::string_view> register_names_;
  std::unordered_map<const ptx::Variable*, Extent> extents_;
  std::uint64_t frame_bytes_ = 0;
};

}  // namespace pmpp::simulator
