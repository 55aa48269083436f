#include "grader/toolchain/prelude.hpp"

#include <algorithm>
#include <utility>

#include "grader/support/text.hpp"
#include "grader/support/tokens.hpp"

namespace pmpp {
namespace {

// What the language uses without naming it, and what cudafe++ writes in place of device code.
constexpr std::string_view implied_names =
    "initializer_list type_info malloc free memcpy memset exit cudaLaunchKernel";
// What `auto [a, b] =` takes a pair apart with.
constexpr std::string_view binding_names = "tuple_size tuple_element get";

bool is_always_kept(const Declaration& declaration) {
  const auto is_compilers_own = [](std::string_view name) {
    return name.starts_with("__cuda") && !name.starts_with("__cudaCDP");
  };
  return declaration.names.empty() || std::ranges::any_of(declaration.names, is_compilers_own);
}

// Words in quotations too, so that no kind of literal can hide the code after it.
template <class Visit>
void for_each_word(std::string_view code, Visit visit) {
  for (const std::string_view line : split(code, '\n')) {
    if (line.starts_with("# ")) continue;
    for (auto end = line.begin(); end != line.end();) {
      const auto begin = std::find_if(end, line.end(), is_word_letter);
      end = std::find_if_not(begin, line.end(), is_word_letter);
      if (begin != end) visit(std::string_view(begin, end));
    }
  }
}

void append_blanked(std::string& to, std::string_view text) {
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    to += text[0] == '#' ? text.substr(0, end + 1) : "\n";
    text.remove_prefix(end + 1);
  }
  to.append(text.size(), ' ');
}

}  // namespace

Prelude::Prelude(std::string text)
    : text_(std::move(text)), declarations_(find_declarations(text_)) {
  declarations_by_name_.reserve(declarations_.size());
  for (std::size_t i = 0; i < declarations_.size(); ++i) {
    for (const std::string_view name : declarations_[i].names)
      declarations_by_name_[name].push_back(i);
  }
}

std::vector<bool> Prelude::reached_from(std::string_view code) const {
  std::vector<bool> reached(declarations_.size());
  std::vector<std::string_view> unread{code, implied_names};
  const auto reach = [&](std::size_t index) {
    if (!reached[index]) unread.push_back(declarations_[index].text);
    reached[index] = true;
  };
  for (std::size_t i = 0; i < declarations_.size(); ++i) {
    if (is_always_kept(declarations_[i])) reach(i);
  }
  bool has_pair = false;
  while (!unread.empty()) {
    const std::string_view text = unread.back();
    unread.pop_back();
    for_each_word(text, [&](std::string_view word) {
      if (word == "pair" && !std::exchange(has_pair, true)) unread.push_back(binding_names);
      const auto found = declarations_by_name_.find(word);
      if (found != declarations_by_name_.end()) std::ranges::for_each(found->second, reach);
    });
  }
  return reached;
}

std::string Prelude::pruned_for(std::string_view code) const {
  const std::vector<bool> reached = reached_from(code);
  std::string pruned;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < declarations_.size(); ++i) {
    if (reached[i]) continue;
    const std::string_view unused = declarations_[i].text;
    const std::size_t start = unused.data() - text_.data();
    pruned.append(text_, copied, start - copied);
    append_blanked(pruned, unused);
    copied = start + unused.size();
  }
  return pruned.append(text_, copied);
}

}  // namespace pmpp
