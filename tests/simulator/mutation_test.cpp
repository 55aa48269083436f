#include <map>
#include <random>
#include <sstream>

#include "grader/support/files.hpp"
#include "tests/fuzz/try_ptx.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::simulator {
namespace {

/// Tokens of one sort can replace each other and often still parse.
int sort_of(const std::string& token) {
  if (token[0] == '%' || token[0] == '.') return token[0];
  if (token[0] == '-' || (token[0] >= '0' && token[0] <= '9')) return '0';
  if (token.size() == 1 && (token[0] < 'a' || token[0] > 'z')) return ';';
  return token.find('.') == std::string::npos ? 'a' : 'i';
}

TEST_CASE("mutated PTX is refused or run, and never crashes the simulator") {
  const std::string seed = read_file(PMPP_FUZZ_SEED);
  REQUIRE(try_ptx(seed) == Outcome::finished);
  std::istringstream stream(seed.substr(seed.find(".version")));
  std::vector<std::string> tokens;
  std::map<int, std::vector<std::string>> replacements{
      {'0', {"4096", "-8", "2147483647", "4294967295", "0x7fffffffffffffff"}}};
  for (std::string token; stream >> token;) {
    tokens.push_back(token);
    replacements[sort_of(token)].push_back(token);
  }

  std::mt19937 random(1);
  std::map<std::optional<Outcome>, int> outcomes;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<std::string> mutant = tokens;
    for (int change = 0; change <= trial % 3; ++change) {
      std::string& token = mutant[random() % mutant.size()];
      const std::vector<std::string>& choices = replacements[sort_of(token)];
      token = choices[random() % choices.size()];
    }
    std::string text;
    for (const std::string& token : mutant) text += token + ' ';
    if (trial % 10 == 0) text[random() % text.size()] = static_cast<char>(random());
    if (trial % 50 == 1) text.resize(random() % text.size());
    ++outcomes[try_ptx(text)];
  }
  CHECK(outcomes[std::nullopt] > 100);
  CHECK(outcomes[Outcome::finished] > 100);
  CHECK(outcomes[Outcome::unsupported] > 100);
  CHECK(outcomes[Outcome::illegal_address] > 10);
}

}  // namespace
}  // namespace pmpp::simulator
