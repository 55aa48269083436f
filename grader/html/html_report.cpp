#include "grader/html/html_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/report/json_report.hpp"
#include "grader/study/storage.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp::html {
namespace {

using Json = nlohmann::json;

std::string base64(std::string_view bytes) {
  constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
    unsigned bits = 0;
    for (std::size_t i = 0; i < count; ++i)
      bits |= static_cast<unsigned char>(bytes[start + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

Json describe(const Entry& entry) {
  Json json = Json::parse(results_json({entry.result}))["results"][0];
  // A solve may launch thousands of kernels, and the page only needs their sum for each line.
  std::map<std::string, std::uint64_t> instructions;
  for (const LaunchRecord& launch : entry.result.kernels) {
    for (const LineCounts& line : launch.lines) {
      const auto count = line.counts.find("warp_instructions");
      if (line.where.file == entry.result.file && count != line.counts.end())
        instructions[std::to_string(line.where.line)] += count->second;
    }
  }
  json.erase("kernels");
  json["seed"] = std::to_string(entry.result.seed);  // too long for a JavaScript number
  json["instructions"] = instructions;
  json["chapter"] = entry.exercise->chapter;
  json["source"] = entry.source;
  json["pictures"] = Json::array();
  for (const std::string& name : entry.result.pictures) {
    const fs::path file = fs::path(entry.result.picture_folder) / name;
    json["pictures"].push_back({{"name", file.stem().string()}, {"png", base64(read_file(file))}});
  }
  return json;
}

Json describe_rung(study::Study& study, const Exercise& exercise, const std::vector<Entry>& entries,
                   bool of_solutions) {
  Json rung{{"id", exercise.id}};
  const auto entry = std::ranges::find(entries, &exercise, &Entry::exercise);
  const auto put = [&](double factor, bool estimated, const std::string& size, bool earlier) {
    rung.update(
        {{"factor", factor}, {"estimated", estimated}, {"size", size}, {"earlier", earlier}});
  };
  if (entry != entries.end() && !entry->result.performance.empty()) {
    const Performance& timed = entry->result.performance.front();
    put(timed.kernel_speedup(), timed.estimated, timed.case_name, false);
  } else if (const study::Speedup* best = of_solutions ? nullptr : study.record(exercise).best()) {
    put(best->factor, best->estimated, best->size, true);
  }
  return rung;
}

}  // namespace

std::string report_page(study::Study& study, const std::vector<Entry>& entries, bool of_solutions) {
  Json data{{"course", study.course().title},
            {"time", study::time_now()},
            {"of_solutions", of_solutions},
            {"chapters", Json::array()},
            {"results", Json::array()}};
  for (const Entry& entry : entries) data["results"].push_back(describe(entry));
  for (const Chapter& chapter : study.course().chapters) {
    const auto is_in = [&](const Entry& entry) {
      return entry.exercise->chapter == chapter.number;
    };
    if (std::ranges::none_of(entries, is_in)) continue;
    Json rungs = Json::array();
    for (const Exercise& exercise : study.course().exercises) {
      if (exercise.chapter == chapter.number)
        rungs.push_back(describe_rung(study, exercise, entries, of_solutions));
    }
    data["chapters"].push_back(
        {{"number", chapter.number}, {"title", chapter.title}, {"rungs", rungs}});
  }

  const fs::path folder = share_folder() / "grader/html/page";
  std::string scripts;
  for (const char* name : {"elements.js", "plot.js", "charts.js", "source.js", "report.js"})
    scripts += read_file(folder / name);
  std::string page = read_file(folder / "frame.html");
  page = replace_all(page, "@STYLE@", read_file(folder / "style.css"));
  page = replace_all(page, "@SCRIPTS@", scripts);
  // Last, so that no marker in the data is filled in. Without a "<", nothing can end its element.
  return replace_all(page, "@DATA@", replace_all(dump(data), "<", "\\u003c"));
}

}  // namespace pmpp::html
