#include <algorithm>
#include <climits>
#include <tuple>
#include <unordered_map>

#include "grader/simulator/ptx/declaration.hpp"
#include "grader/simulator/ptx/expression.hpp"
#include "grader/simulator/ptx/lexer.hpp"
#include "grader/simulator/ptx/syntax.hpp"

namespace pmpp::simulator::ptx {
namespace {

constexpr unsigned max_scope_depth = 64;
constexpr unsigned max_operand_depth = 3;
constexpr std::size_t max_operands = 128;
constexpr std::size_t max_statements = 4'000'000;

Operand parse_operand(Lexer& lexer, unsigned depth);

std::vector<Operand> parse_operands(Lexer& lexer, std::string_view closer, unsigned depth,
                                    bool is_call = false) {
  if (depth > max_operand_depth) lexer.fail("an operand is nested too deeply");
  std::vector<Operand> operands;
  if (lexer.accept(closer)) return operands;
  operands.reserve(depth == 0 ? 3 : 1);
  do {
    if (operands.size() == max_operands) lexer.fail("too many operands");
    // Anywhere else, a parenthesis belongs to a constant expression.
    operands.push_back(is_call && lexer.accept("(")
                           ? Operand{.kind = Operand::Kind::list,
                                     .elements = parse_operands(lexer, ")", depth + 1)}
                           : parse_operand(lexer, depth));
  } while (lexer.accept(","));
  lexer.expect(closer);
  return operands;
}

Operand parse_name(Lexer& lexer) {
  Operand operand{.negated = lexer.accept("!")};
  operand.name = lexer.expect(Token::Kind::word, "an operand");
  return operand;
}

Operand parse_operand(Lexer& lexer, unsigned depth) {
  const auto group = [&](Operand::Kind kind, std::string_view closer) {
    return Operand{.kind = kind, .elements = parse_operands(lexer, closer, depth + 1)};
  };
  if (lexer.accept("[")) return group(Operand::Kind::address, "]");
  if (at_constant(lexer)) return parse_constant(lexer);

  Operand operand = lexer.accept("{") ? group(Operand::Kind::vector, "}") : parse_name(lexer);
  operand.value = parse_offset(lexer);
  if (!lexer.accept("|")) return operand;
  return {.kind = Operand::Kind::pair, .elements = {operand, parse_name(lexer)}};
}

void skip_statement(Lexer& lexer) {
  while (!lexer.accept(";")) lexer.next();
}

/// Reads what lies between a function's braces.
class BodyParser {
 public:
  BodyParser(Lexer& lexer, Function& function, std::size_t& statements_left)
      : lexer_(lexer), function_(function), statements_left_(statements_left) {}

  void parse() {
    unsigned depth = 1;
    while (depth > 0) {
      if (lexer_.accept("{")) {
        if (++depth > max_scope_depth) lexer_.fail("braces are nested too deeply");
        function_.scope_parents.push_back(scope_);
        scope_ = static_cast<unsigned>(function_.scope_parents.size() - 1);
      } else if (lexer_.accept("}")) {
        --depth;
        scope_ = function_.scope_parents[scope_];
      } else if (lexer_.at(Token::Kind::directive)) {
        parse_directive();
      } else if (!lexer_.accept(";")) {
        parse_statement();
      }
    }
  }

 private:
  using Place = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;  // file, line, column

  Place parse_place() {
    return {lexer_.integer(UINT_MAX), lexer_.integer(INT_MAX), lexer_.integer()};
  }

  int add_location(const Place& place, int inlined_at) {
    function_.locations.push_back({static_cast<unsigned>(std::get<0>(place)),
                                   static_cast<int>(std::get<1>(place)), inlined_at});
    return latest_at_[place] = static_cast<int>(function_.locations.size() - 1);
  }

  // `inlined_at` names a place, and the latest .loc at that place continues the chain.
  void parse_location() {
    const Place place = parse_place();
    int inlined_at = -1;
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        const Place caller = parse_place();
        const auto known = latest_at_.find(caller);
        inlined_at = known != latest_at_.end() ? known->second : add_location(caller, -1);
      } else {
        lexer_.expect("function_name");
        lexer_.next();
        if (lexer_.accept("+")) lexer_.integer();
      }
    }
    location_ = add_location(place, inlined_at);
  }

  void parse_registers() {
    const auto type = parse_type(lexer_.expect(Token::Kind::directive, "a type").substr(1));
    if (!type) {  // such as a vector: each use is then unsupported
      skip_statement(lexer_);
      return;
    }
    do {
      Registers registers{lexer_.expect(Token::Kind::word, "a register"), *type, 0, scope_};
      if (lexer_.accept("<")) {
        registers.count = static_cast<unsigned>(lexer_.integer(UINT_MAX));
        lexer_.expect(">");
      }
      function_.registers.push_back(registers);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma") || lexer_.accept(".callprototype") ||
               lexer_.accept(".calltargets")) {
      skip_statement(lexer_);
    } else {
      const bool is_extern = lexer_.accept(".extern");
      parse_variables(lexer_, is_extern, scope_, function_.variables);
    }
  }

  void parse_label(std::string_view name) {
    Label label{name, static_cast<unsigned>(function_.statements.size()), scope_};
    if (lexer_.accept(".branchtargets")) {
      do {
        label.targets.push_back(lexer_.expect(Token::Kind::word, "a label"));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    }
    function_.labels.push_back(std::move(label));
  }

  void parse_statement() {
    Statement statement{.location = location_, .scope = scope_};
    if (lexer_.accept("@")) {
      const Operand guard = parse_name(lexer_);
      statement.guard = guard.name;
      statement.guard_negated = guard.negated;
    }
    statement.mnemonic = lexer_.expect(Token::Kind::word, "an instruction");
    if (statement.guard.empty() && lexer_.accept(":")) {
      parse_label(statement.mnemonic);
      return;
    }
    if (statements_left_-- == 0) lexer_.fail("more than 4,000,000 instructions");
    statement.operands = parse_operands(lexer_, ";", 0, statement.mnemonic.starts_with("call"));
    function_.statements.push_back(std::move(statement));
  }

  Lexer& lexer_;
  Function& function_;
  std::size_t& statements_left_;
  unsigned scope_ = 0;
  int location_ = -1;
  std::map<Place, int> latest_at_;
};

/// Undoes the escapes of a `.file` name, which are C's.
std::string unescape(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (c == '\\' && i + 3 < text.size() && text[i + 1] >= '0' && text[i + 1] <= '3') {
      c = static_cast<char>((text[i + 1] & 7) << 6 | (text[i + 2] & 7) << 3 | (text[i + 3] & 7));
      i += 3;
    } else if (c == '\\' && i + 1 < text.size()) {
      c = text[++i];
      c = c == 't' ? '\t' : c == 'n' ? '\n' : c;
    }
    result += c;
  }
  return result;
}

class ModuleParser {
 public:
  explicit ModuleParser(Module& module) : module_(module), lexer_(*module.text) {}

  void parse() {
    lexer_.expect(".version");
    lexer_.expect(Token::Kind::number, "a version");
    while (!lexer_.at(Token::Kind::end)) parse_directive();
  }

 private:
  void parse_directive() {
    if (lexer_.accept(".target")) {
      do {
        lexer_.expect(Token::Kind::word, "a target");
      } while (lexer_.accept(","));
    } else if (lexer_.accept(".address_size")) {
      if (lexer_.integer() != 64) lexer_.fail("only 64-bit addresses are supported");
    } else if (lexer_.accept(".file")) {
      const auto number = static_cast<unsigned>(lexer_.integer(UINT_MAX));
      module_.files[number] = unescape(lexer_.expect(Token::Kind::string, "a file name"));
      while (lexer_.accept(",")) lexer_.integer();
    } else if (lexer_.accept(".section")) {
      module_.sections.push_back(
          {lexer_.expect(Token::Kind::directive, "a section's name"), lexer_.raw_block()});
    } else if (lexer_.accept(".pragma") || lexer_.accept(".alias")) {
      skip_statement(lexer_);
    } else {
      parse_symbol();
    }
  }

  void parse_symbol() {
    const bool is_extern = lexer_.accept(".extern");
    if (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")) lexer_.next();
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      add(parse_function());
    } else if (at_variable(lexer_)) {
      parse_variables(lexer_, is_extern, 0, module_.variables);
    } else {
      lexer_.fail("expected a function or a variable");
    }
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      parameters.push_back(parse_parameter(lexer_));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  void parse_tuning(Function& function) {
    const std::string_view directive = lexer_.next().text;
    if (directive == ".pragma") {
      skip_statement(lexer_);
      return;
    }
    std::array<unsigned, 3> values{1, 1, 1};
    for (unsigned& value : values) {
      if (!lexer_.at(Token::Kind::number)) break;
      value = static_cast<unsigned>(lexer_.integer(1 << 20));
      lexer_.accept(",");
    }
    if (directive == ".maxntid") {
      function.max_threads = std::uint64_t{values[0]} * values[1] * values[2];
    }
    if (directive == ".reqntid") function.required_threads = values;
  }

  Function parse_function() {
    Function function{.is_kernel = lexer_.next().text == ".entry"};
    function.results = parse_parameters();
    function.name = lexer_.expect(Token::Kind::word, "a function's name");
    function.parameters = parse_parameters();
    while (lexer_.at(Token::Kind::directive)) parse_tuning(function);
    if (lexer_.accept(";")) return function;
    lexer_.expect("{");
    function.is_defined = true;
    BodyParser(lexer_, function, statements_left_).parse();
    return function;
  }

  void add(Function function) {
    const auto [place, is_new] = places_.try_emplace(function.name, module_.functions.size());
    if (is_new) {
      module_.functions.push_back(std::move(function));
    } else if (function.is_defined) {
      if (module_.functions[place->second].is_defined) lexer_.fail("a function is defined twice");
      module_.functions[place->second] = std::move(function);
    }
  }

  Module& module_;
  Lexer lexer_;
  std::size_t statements_left_ = max_statements;
  std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace

Module parse(std::string text) {
  if (text.size() > max_text_bytes) throw ParseError("the PTX is larger than 256 MiB");
  Module module{.text = std::make_unique<const std::string>(std::move(text))};
  ModuleParser(module).parse();
  return module;
}

}  // namespace pmpp::simulator::ptx
