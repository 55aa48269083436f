#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "grader/support/error.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

/// A file that people edit, in which comments are allowed. Throws an Error that names it.
nlohmann::json read_json(const fs::path& file);

/// One JSON object of a file that people edit. Every complaint says where, and what was expected.
class Fields {
 public:
  /// Refuses a value that is no object, or that has a key which is not in `keys`.
  Fields(const nlohmann::json& object, std::string place, const std::vector<std::string>& keys);

  bool has(const std::string& key) const;
  /// A key is required unless it has a fallback. Absent lists are empty.
  std::string text(const std::string& key, std::optional<std::string> fallback = {}) const;
  double number(const std::string& key, std::optional<double> fallback = {}) const;
  std::int64_t whole(const std::string& key, std::optional<std::int64_t> fallback = {}) const;
  bool flag(const std::string& key) const;
  std::vector<std::string> texts(const std::string& key) const;
  Fields object(const std::string& key, const std::vector<std::string>& keys) const;
  std::vector<Fields> objects(const std::string& key, const std::vector<std::string>& keys) const;

  /// Refuses `value`, found under `key`, unless it is one of `choices`.
  void require_choice(const std::string& key, const std::string& value,
                      const std::vector<std::string>& choices) const;
  Error complaint(const std::string& trouble, const std::string& remedy = {}) const;

 private:
  const nlohmann::json& required(const std::string& key) const;
  Error wrong_kind(const std::string& key, const char* wanted) const;

  const nlohmann::json* object_;
  std::string place_;
};

}  // namespace pmpp
