#include "grader/judge/signature.hpp"

#include <fmt/core.h>

#include <cctype>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// Only a pointer for the reader: no verdict depends on this search.
SourceLine first_mention(const StudentSource& source, const std::string& function) {
  SourceLine where{display_path(source.path())};
  int number = 0;
  for (const std::string_view line : split(source.text(), '\n')) {
    ++number;
    const std::string code = replace_all(line.substr(0, line.find("//")), " (", "(");
    const std::size_t at = code.find(function + '(');
    if (at == std::string::npos ||
        (at > 0 && std::isalnum(static_cast<unsigned char>(code[at - 1])) != 0))
      continue;
    return {where.file, number, std::string(trim(line))};
  }
  return where;
}

Finding about_solve(const Task& task, const StudentSource& source, const char* cause,
                    std::string message) {
  return {.kind = "signature",
          .cause = cause,
          .where = first_mention(source, "solve"),
          .message = std::move(message),
          .advice = "pmpp calls your code through a host function that is declared exactly so:",
          .picture = {declaration_text(task)}};
}

std::string essential_type(std::string_view type) {
  std::string bare(type);
  for (const char* word : {"const", "volatile", "restrict", "unsigned", "signed", " "}) {
    bare = replace_all(bare, word, "");
  }
  if (bare.empty() || bare == "*") bare.insert(0, "int");  // plain "unsigned"
  return replace_all(bare, "longlong", "long");
}

std::optional<std::string> difference(const Task& task, const std::string& pointer_type) {
  const std::size_t open = pointer_type.find("(*)(");
  if (open == std::string::npos) return "solve is no ordinary function.";
  const std::string returned(trim(std::string_view(pointer_type).substr(0, open)));
  if (returned != "void") {
    return fmt::format(
        "solve returns {}, but it must return void: results go into its output arguments.",
        returned);
  }
  const std::string_view list =
      std::string_view(pointer_type).substr(open + 4, pointer_type.rfind(')') - open - 4);
  const std::vector<std::string_view> types = split(list, ',');
  const std::vector<Parameter>& wanted = task.description.parameters;
  if (types.size() != wanted.size()) {
    return fmt::format("solve takes {}, but it must take {}.", counted(types.size(), "argument"),
                       wanted.size());
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (essential_type(types[i]) != essential_type(type_text(wanted[i]))) {
      return fmt::format("Argument {} of solve, {}, has type {}, but it must be {}.", i + 1,
                         wanted[i].name, trim(types[i]), type_text(wanted[i]));
    }
  }
  return std::nullopt;
}

}  // namespace

Finding unusable_solve(const Task& task, const StudentSource& source, std::string_view log) {
  if (contains(log, "\"solve\" is undefined")) {
    return about_solve(task, source, "solve-missing",
                       "This file has no function called solve outside a namespace.");
  }
  if (contains(log, "__global__") || contains(log, "__device__")) {
    return about_solve(task, source, "solve-on-device",
                       "solve must run on the host and launch your kernel, so it cannot itself be "
                       "__global__ or __device__.");
  }
  return about_solve(task, source, "solve-signature",
                     "No function called solve has the right form.");
}

std::optional<Finding> check_loaded(const Task& task, const StudentSource& source,
                                    const worker::Loaded& loaded) {
  if (!loaded.undefined_symbol.empty()) {
    const std::string name = demangle(loaded.undefined_symbol);
    return Finding{.kind = "compile",
                   .cause = "undefined-function",
                   .where = first_mention(source, name.substr(0, name.find('('))),
                   .message = fmt::format("{} is declared and used, but defined nowhere.", name),
                   .advice =
                       "An exercise is one file, and links only the libraries that its lesson "
                       "names. Check that the definition has the same name and parameters."};
  }
  if (const auto message = difference(task, demangle(loaded.signature))) {
    return about_solve(task, source, "solve-signature", *message);
  }
  if (!loaded.has_c_linkage) {
    return about_solve(task, source, "solve-linkage",
                       "solve needs extern \"C\" in front of it, and must not be static.");
  }
  return std::nullopt;
}

}  // namespace pmpp
