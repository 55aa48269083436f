#include "grader/toolchain/declarations.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "grader/support/tokens.hpp"

namespace pmpp {
namespace {

using Token = std::string_view;
using Tokens = std::span<const Token>;

// Stands for a pragma that may be about the code next to it.
constexpr Token binding_pragma = "#";

bool is_one_of(Token token, std::initializer_list<Token> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

bool is_word(Token token) {
  return is_word_letter(token[0]) && token[0] > '9';
}

// Those that would be mistaken for a bracket, a colon or an equals sign.
bool starts_with_pair(std::string_view text) {
  if (text.size() < 2) return false;
  if (text[1] == '=') return text[0] == '<' || text[0] == '>' || text[0] == '=' || text[0] == '!';
  return text.starts_with("::") || text.starts_with("->") || text.starts_with("<<");
}

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 5);
  while (!text.empty()) {
    std::size_t length = 1;
    if (text[0] == '#') {
      length = std::min(text.find('\n'), text.size());
      const bool stands_alone = text.starts_with("# ") || text.starts_with("#pragma GCC ") ||
                                text.starts_with("#pragma nv_diag");
      if (!stands_alone) tokens.push_back(text.substr(0, 1));
    } else if (text[0] > ' ') {
      length = tokens.emplace_back(starts_with_pair(text) ? text.substr(0, 2) : first_token(text))
                   .size();
    }
    text.remove_prefix(length);
  }
  return tokens;
}

int nesting_of(Token token) {
  const char first = token[0];
  return first == '(' || first == '[' || first == '{'   ? 1
         : first == ')' || first == ']' || first == '}' ? -1
                                                        : 0;
}

// The brackets that `tokens` starts with and all within them, or else its first token.
Tokens first_group(Tokens tokens) {
  std::size_t length = 0;
  for (int depth = 0; length < tokens.size();) {
    depth += nesting_of(tokens[length++]);
    if (depth <= 0) break;
  }
  return tokens.first(length);
}

// Empty if they do not close, as when one is a comparison.
Tokens template_arguments(Tokens tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); at += first_group(tokens.subspan(at)).size()) {
    if (tokens[at] == ";" || nesting_of(tokens[at]) < 0) break;
    depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (depth == 0) return tokens.first(at + 1);
  }
  return {};
}

// How many tokens open or close a namespace or an extern "C" block here.
std::size_t scope_border(Tokens tokens) {
  if (tokens[0] == "}") return 1;
  if (tokens.size() < 3) return 0;
  if (tokens[0] == "extern") return tokens[1][0] == '"' && tokens[2] == "{" ? 3 : 0;
  if (tokens[tokens[0] == "inline" ? 1 : 0] != "namespace") return 0;
  const auto end =
      std::ranges::find_if(tokens, [](Token token) { return token == "{" || token == ";"; });
  return end != tokens.end() && *end == "{" ? end - tokens.begin() + 1 : 0;
}

/// Reads one declaration. It may take more words for names than it declares, but never fewer.
class Reader {
 public:
  explicit Reader(Tokens& rest) : rest_(rest) {}

  Declaration read() {
    const char* const begin = rest_.front().data();
    while (!rest_.empty() && rest_[0] != "}" && !has_ended_) step();
    const Tokens taken(first_, rest_.data());
    if (!has_ended_ || is_unclear_ || std::ranges::count(taken, binding_pragma) > 0) names_.clear();
    return {{begin, taken.back().data() + taken.back().size()}, std::move(names_)};
  }

 private:
  Tokens take(std::size_t count) { return std::exchange(rest_, rest_.subspan(count)).first(count); }
  Tokens take_group() { return take(first_group(rest_).size()); }
  bool is_next(Token token) const { return !rest_.empty() && rest_[0] == token; }

  void step() {
    const Token token = rest_[0];
    if (is_word(token)) return read_word();
    if (token == "<") {
      const std::size_t length = template_arguments(rest_).size();
      is_unclear_ = is_unclear_ || length == 0;
      take(std::max<std::size_t>(length, 1));
      return;
    }
    const Tokens group = take_group();
    if (token == "[" && group.size() > 1 && group[1] == "[") return;  // an attribute
    if (!word_.empty() && expects_name_ && is_one_of(token, {"(", ";", ",", "=", "[", "{", ":"}))
      names_.push_back(word_);
    word_ = {};
    if (token == "(" && expects_name_) read_parentheses(group);
    if (token == "{") read_braces(group);
    if (token == ";") has_ended_ = true;
    if (token == "=") has_value_ = true;
    if (is_one_of(token, {"=", ":", "->"})) expects_name_ = false;
    if (token == "," && has_value_) expects_name_ = true;
  }

  void read_word() {
    const Token word = take(1)[0];
    if (is_one_of(word,
                  {"__attribute__", "__asm__", "__asm", "asm", "alignas", "decltype", "__decltype",
                   "__typeof__", "__typeof", "noexcept", "throw", "static_assert"})) {
      if (is_next("(")) take_group();
      return;
    }
    if (is_one_of(word, {"const", "final", "volatile"})) return;
    if (word == "operator") return read_operator();
    // `typedef struct S* T` declares S too.
    if (is_one_of(word_, {"struct", "class", "union", "enum"})) names_.push_back(word);
    is_unclear_ = is_unclear_ || word == "namespace" || word == "requires";
    is_enum_ = is_enum_ || word == "enum";
    word_ = word;
  }

  // Nothing calls an operator by name. But one that deduces from `pair<A, B>` needs a pair.
  void read_operator() {
    const bool is_template = *first_ == "template";
    if (is_next("(")) take_group();
    while (!rest_.empty() && !is_next("(") && !is_next(";")) take(1);
    const Tokens parameters = is_next("(") ? take_group() : Tokens();
    names_.clear();
    for (std::size_t i = 1; is_template && i + 1 < parameters.size(); ++i) {
      if (is_word(parameters[i]) && parameters[i + 1] == "<") names_.push_back(parameters[i]);
    }
    is_unclear_ = is_unclear_ || names_.empty();
    is_function_ = true;
    word_ = {};
  }

  // They hold parameters, or the name as in `void (*name)(int)`.
  void read_parentheses(Tokens group) {
    is_function_ = true;
    if (is_next("(") || is_next("[") || (group.size() > 1 && is_one_of(group[1], {"*", "&"})))
      std::ranges::copy_if(group, std::back_inserter(names_), is_word);
  }

  void read_braces(Tokens group) {
    if (is_enum_) std::ranges::copy_if(group, std::back_inserter(names_), is_word);
    // Braces that are followed by more braces initialise a member.
    has_ended_ = is_function_ && !has_value_ && !is_next(",") && !is_next("{") && !is_next(";");
    expects_name_ = true;
  }

  Tokens& rest_;
  const Token* first_ = rest_.data();
  std::vector<Token> names_;
  Token word_;  // the last, if only attributes and template arguments have followed it
  bool expects_name_ = true;
  bool is_function_ = false;
  bool is_enum_ = false;
  bool has_value_ = false;
  bool is_unclear_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::vector<Declaration> find_declarations(std::string_view headers) {
  const std::vector<Token> tokens = tokens_of(headers);
  std::vector<Declaration> declarations;
  for (Tokens rest = tokens; !rest.empty();) {
    if (const std::size_t length = scope_border(rest); length > 0) {
      rest = rest.subspan(length);
    } else {
      declarations.push_back(Reader(rest).read());
    }
  }
  return declarations;
}

}  // namespace pmpp
