#include "grader/authoring/course_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "grader/support/text.hpp"

namespace pmpp::authoring {
namespace {

using Json = nlohmann::ordered_json;

struct Span {
  std::size_t begin = 0;  // at the opening bracket
  std::size_t end = 0;    // after the closing one
};

struct ChapterPlace {
  int number = 0;
  Span whole;
  std::optional<Span> list;
  std::optional<Span> last_entry;
};

struct Places {
  Span list;
  std::vector<ChapterPlace> chapters;
};

Json parse(const std::string& text) {
  return Json::parse(text, nullptr, true, true);
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

// The parser calls back as soon as it has read a bracket, so the stream tells where that is.
Places find_places(const std::string& text) {
  enum Depth { chapter_list = 1, chapter, exercise_list, exercise };
  std::istringstream stream(text);
  Places places;
  ChapterPlace current;
  std::vector<std::size_t> open;
  const auto note = [&](int depth, Json::parse_event_t event, Json& value) {
    using Event = Json::parse_event_t;
    const std::size_t at = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    if (event == Event::object_start || event == Event::array_start) open.push_back(at - 1);
    if (event != Event::object_end && event != Event::array_end) return true;
    const Span span{open.back(), at};
    open.pop_back();
    if (depth == exercise) current.last_entry = span;
    if (depth == exercise_list) current.list = span;
    if (depth == chapter_list) places.list = span;
    if (depth == chapter) {
      current.number = value.at("number");
      current.whole = span;
      places.chapters.push_back(std::exchange(current, {}));
    }
    return true;
  };
  std::ignore = Json::parse(stream, note, true, true);
  return places;
}

std::string indentation_at(const std::string& text, std::size_t at) {
  const std::size_t line = text.rfind('\n', at) + 1;
  return text.substr(line, text.find_first_not_of(" \t", line) - line);
}

// Adds `item` within `container`, after `previous` or else first. A comment at the end of a line
// stays with what it follows.
std::string insert(std::string text, Span container, std::optional<Span> previous, bool is_last,
                   const std::string& item) {
  const std::string outer = indentation_at(text, container.begin);
  const bool previous_has_own_line = previous && text.find('\n', container.begin) < previous->begin;
  const std::string line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  const std::string new_line =
      line_end + (previous_has_own_line ? indentation_at(text, previous->begin) : outer + "  ");
  const std::string lines = new_line + replace_all(item, "\n", new_line);

  const std::size_t at = previous ? previous->end : container.begin + 1;
  const std::size_t end_of_line = std::min(text.find_first_of("\r\n", at), text.size());
  std::string_view rest = trim(std::string_view(text).substr(at, end_of_line - at));
  const bool has_comma = rest.starts_with(',');
  if (has_comma) rest = trim(rest.substr(1));
  const bool ends_line = rest.empty() || rest.starts_with("//");

  if (has_comma && ends_line) return text.insert(end_of_line, lines + ',');
  if (previous) return text.insert(ends_line ? end_of_line : at, lines).insert(at, ",");
  const std::string tail = !is_last ? "," : ends_line ? "" : line_end + outer;
  return text.insert(ends_line ? end_of_line : at, lines + tail);
}

}  // namespace

std::string copy_entry(const std::string& text, const std::string& model, const std::string& id,
                       const std::string& title, const std::string& problem) {
  const Json course = parse(text);
  Json copy;
  for (const Json& chapter : course.at("chapters")) {
    for (const Json& entry : chapter.value("exercises", Json::array())) {
      if (entry.at("id") == model) copy = entry;
    }
  }
  copy["id"] = id;
  copy["title"] = title;
  copy["problem"] = problem;
  return dump(copy);
}

std::string add_entry(const std::string& text, int chapter, const std::string& chapter_title,
                      const std::string& entry) {
  const auto [list, chapters] = find_places(text);
  const Json entries = Json::array({parse(entry)});
  const auto own = std::ranges::find(chapters, chapter, &ChapterPlace::number);
  if (own != chapters.end()) {
    if (own->list) return insert(text, *own->list, own->last_entry, true, entry);
    return insert(text, own->whole, {}, false, "\"exercises\": " + dump(entries));
  }
  const auto next = std::ranges::find_if(
      chapters, [&](const ChapterPlace& other) { return other.number > chapter; });
  return insert(text, list,
                next == chapters.begin() ? std::nullopt : std::optional((next - 1)->whole),
                next == chapters.end(),
                dump({{"number", chapter}, {"title", chapter_title}, {"exercises", entries}}));
}

std::string empty_course_text(const std::string& title) {
  return dump({{"format", 1}, {"title", title}, {"chapters", Json::array()}}) + '\n';
}

std::string narrowed_text(const std::string& text, const std::vector<std::string>& ids,
                          const std::vector<int>& chapters) {
  Json course = parse(text);
  std::erase_if(course.at("chapters").get_ref<Json::array_t&>(), [&](const Json& chapter) {
    return std::ranges::count(chapters, chapter.at("number").get<int>()) == 0;
  });
  for (Json& chapter : course.at("chapters")) {
    if (!chapter.contains("exercises")) continue;
    std::erase_if(chapter["exercises"].get_ref<Json::array_t&>(), [&](const Json& entry) {
      return std::ranges::count(ids, entry.at("id").get<std::string>()) == 0;
    });
  }
  return dump(course) + '\n';
}

}  // namespace pmpp::authoring
