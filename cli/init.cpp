#include <fmt/core.h>

#include "cli/command.hpp"
#include "grader/report/page.hpp"
#include "grader/study/furnish.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

std::string quoted_for_shell(const std::string& word) {
  const bool is_plain = word.find_first_of(" \t\n'\"\\$`&|;<>()[]{}*?!#~") == std::string::npos;
  return is_plain ? word : shell_word(word);
}

class Init final : public Command {
 public:
  Init() {
    name = "init";
    summary = "Make a workspace to study in, or add what is new to one";
    examples =
        "  pmpp init cuda-course\n"
        "  pmpp init";
    options = {{"folder", &folder_, "DIR", "Where (default: the workspace that you are in)"},
               course_option()};
  }

  int run() override {
    const study::Furnished done = study::furnish(folder_, course_folder_, warn);
    const std::string place = display_path(done.workspace.root);
    Page page(stdout);
    if (done.is_new) {
      page.line(fmt::format("Made a workspace with {} in {}", counted(done.exercises, "exercise"),
                            done.workspace.root.string()));
    } else {
      list(page, "Added", done.added);
      list(page, "Updated", done.updated);
      page.line("The workspace is up to date.");
    }
    if (!done.outdated.empty()) {
      list(page, "Kept your", done.outdated);
      page.paragraph(
          "pmpp has another version of each. To get one, move yours away and run `pmpp init`.", 0,
          Tone::faint);
    }
    if (!done.is_new) return 0;
    page.line("Open it in your editor, and begin with:").line();
    if (place != ".") page.line("  cd " + quoted_for_shell(place), Tone::code);
    page.line("  pmpp watch", Tone::code);
    return 0;
  }

 private:
  static void list(Page& page, std::string_view verb, const std::vector<std::string>& files) {
    for (const std::string& file : files) page.put(verb).put(" ").line(file, Tone::code);
  }

  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> init_command() {
  return std::make_unique<Init>();
}

}  // namespace pmpp::cli
