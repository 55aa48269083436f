#include "grader/intake/moment.hpp"

#include <fmt/core.h>

#include <ctime>
#include <set>
#include <string>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr const char* day_forms[] = {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y",
                                     "%d/%m/%Y", "%b %d %Y", "%d %b %Y", "%d-%b-%Y"};
constexpr const char* time_forms[] = {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M",
                                      "T%H:%M:%S",    "T%H:%M",    ""};

std::optional<Moment> parse_as(const char* text, const std::string& form) {
  std::tm fields{.tm_sec = contains(form, "%M") ? 0 : 59, .tm_min = 59, .tm_hour = 23};
  const char* rest = strptime(text, form.c_str(), &fields);
  if (rest == nullptr || fields.tm_year < 70) return std::nullopt;
  const int day = fields.tm_mday;
  Moment moment{timegm(&fields)};
  if (fields.tm_mday != day) return std::nullopt;  // such as 30 February

  std::string_view zone = rest;
  if (zone.starts_with('.'))
    zone.remove_prefix(std::min(zone.size(), zone.find_first_not_of(".0123456789")));
  zone = trim(zone);
  if (zone.empty()) return moment;
  const std::string offset(lower_case(zone) == "utc" ? "Z" : zone);
  rest = strptime(offset.c_str(), "%z", &fields);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  moment.offset_seconds = fields.tm_gmtoff;
  return moment;
}

}  // namespace

Moment parse_moment(std::string_view text) {
  const std::string plain = replace_all(replace_all(trim(text), ",", " "), " at ", " ");
  std::tm ignored{};
  const char* after_weekday = strptime(plain.c_str(), "%a ", &ignored);
  const char* start = after_weekday != nullptr ? after_weekday : plain.c_str();

  std::optional<Moment> found;
  std::set<std::int64_t> readings;
  for (const std::string day : day_forms) {
    for (const char* time : time_forms) {
      const std::optional<Moment> moment = parse_as(start, day + time);
      if (!moment) continue;
      found = moment;
      readings.insert(moment->wall_seconds);
    }
  }
  if (readings.size() == 1) return *found;
  throw UsageError(fmt::format(fmt::runtime(found ? "In \"{}\", either number could be the month."
                                                  : "\"{}\" is not a date."),
                               text),
                   "Write it as 2030-01-31 23:59.");
}

std::int64_t seconds_after(const Moment& deadline, const Moment& moment) {
  const std::int64_t on_the_wall = moment.wall_seconds - deadline.wall_seconds;
  if (!moment.offset_seconds) return on_the_wall;
  if (!deadline.offset_seconds) {
    throw UsageError("The submissions' times have a time zone, and a deadline has none.",
                     "Give each deadline its distance from UTC, as in 2030-01-31 23:59 -05:00.");
  }
  return on_the_wall - *moment.offset_seconds + *deadline.offset_seconds;
}

}  // namespace pmpp
