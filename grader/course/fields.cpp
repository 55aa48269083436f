#include "grader/course/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t size_limit = std::size_t{16} << 20;

std::string suggestion(const std::string& typed, const std::vector<std::string>& choices) {
  const std::string meant = nearest(typed, choices);
  if (!meant.empty()) return fmt::format("Did you mean \"{}\"?", meant);
  return fmt::format("The choices are: {}.", join(choices, ", "));
}

}  // namespace

nlohmann::json read_json(const fs::path& file) {
  try {
    return nlohmann::json::parse(read_file(file, size_limit), nullptr, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("{} is not valid JSON: {}", display_path(file),
                            message.substr(message.find("] ") + 2, 300)),
                "Correct it there, or restore the file. It must be saved as UTF-8.");
  }
}

Fields::Fields(const nlohmann::json& object, std::string place,
               const std::vector<std::string>& keys)
    : object_(&object), place_(std::move(place)) {
  if (!object.is_object()) throw complaint("this must be an object, in braces");
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      throw complaint(fmt::format("\"{}\" means nothing here", key), suggestion(key, keys));
    }
  }
}

bool Fields::has(const std::string& key) const {
  return object_->contains(key);
}

const nlohmann::json& Fields::required(const std::string& key) const {
  if (!has(key)) throw complaint(fmt::format("\"{}\" is missing", key));
  return object_->at(key);
}

std::string Fields::text(const std::string& key, std::optional<std::string> fallback) const {
  if (fallback && !has(key)) return *fallback;
  if (!required(key).is_string()) throw wrong_kind(key, "text in quotes");
  return required(key);
}

double Fields::number(const std::string& key, std::optional<double> fallback) const {
  if (fallback && !has(key)) return *fallback;
  if (!required(key).is_number() || required(key) < 0) throw wrong_kind(key, "a number, 0 or more");
  return required(key);
}

std::int64_t Fields::whole(const std::string& key, std::optional<std::int64_t> fallback) const {
  if (fallback && !has(key)) return *fallback;
  // Programs that write JSON may spell 15 as 15.0.
  const double value = required(key).is_number() ? required(key).get<double>() : -1;
  if (value < 0 || value > INT32_MAX || value != std::floor(value)) {
    throw wrong_kind(key, "a whole number from 0 to 2,147,483,647");
  }
  return static_cast<std::int64_t>(value);
}

bool Fields::flag(const std::string& key) const {
  if (has(key) && !required(key).is_boolean()) throw wrong_kind(key, "true or false");
  return has(key) && required(key).get<bool>();
}

std::vector<std::string> Fields::texts(const std::string& key) const {
  if (!has(key)) return {};
  const nlohmann::json& list = required(key);
  const auto is_text = [](const nlohmann::json& item) { return item.is_string(); };
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_text)) {
    throw wrong_kind(key, "a list of texts");
  }
  return list;
}

Fields Fields::object(const std::string& key, const std::vector<std::string>& keys) const {
  return {required(key), fmt::format("{}, \"{}\"", place_, key), keys};
}

std::vector<Fields> Fields::objects(const std::string& key,
                                    const std::vector<std::string>& keys) const {
  if (!has(key)) return {};
  if (!required(key).is_array()) throw wrong_kind(key, "a list, in square brackets");
  std::vector<Fields> items;
  for (const nlohmann::json& item : required(key)) {
    const bool named = item.contains("id") && item["id"].is_string();
    const std::string label = named ? item["id"].get<std::string>()
                                    : fmt::format("entry {} of \"{}\"", items.size() + 1, key);
    // An id is unique, so the file's name is all that it needs before it.
    const std::string outer = named ? place_.substr(0, place_.find(", entry ")) : place_;
    items.emplace_back(item, fmt::format("{}, {}", outer, label), keys);
  }
  return items;
}

void Fields::require_choice(const std::string& key, const std::string& value,
                            const std::vector<std::string>& choices) const {
  if (std::ranges::find(choices, value) != choices.end()) return;
  throw complaint(fmt::format("\"{}\" cannot be \"{}\"", key, value), suggestion(value, choices));
}

Error Fields::complaint(const std::string& trouble, const std::string& remedy) const {
  return Error(fmt::format("{}: {}.", place_, trouble),
               remedy.empty() ? "Correct the file. docs/authoring.md describes it." : remedy);
}

Error Fields::wrong_kind(const std::string& key, const char* wanted) const {
  return complaint(fmt::format("\"{}\" must be {}", key, wanted));
}

}  // namespace pmpp
