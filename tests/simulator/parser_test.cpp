#include "grader/simulator/device/names.hpp"
#include "tests/simulator/harness.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::simulator {
namespace {

std::string refusal(const std::string& text) {
  try {
    ptx::parse(text);
  } catch (const ptx::ParseError& error) {
    return error.what();
  }
  return "accepted";
}

TEST_CASE("malformed PTX is refused with its line") {
  CHECK_CONTAINS(refusal(""), "line 1 of the PTX: expected `.version`");
  CHECK_CONTAINS(refusal(".version 8.0\n\n.entry k() { ret;"), "line 3");
  CHECK_CONTAINS(refusal(".version 8.0 /* open"), "a comment never ends");
  CHECK_CONTAINS(refusal(".version 8.0 .file 1 \"open"), "a string never ends");
  CHECK_CONTAINS(refusal(".version 8.0 .address_size 32"), "64-bit");
  CHECK_CONTAINS(refusal(".version 8.0 .global .b8 a[1] = {1, 2};"), "too long");
  CHECK_CONTAINS(refusal(".version 8.0 .global .align 3 .b8 a;"), "power of two");
  CHECK_CONTAINS(refusal(".version 8.0 .func f() {} .func f() {}"), "defined twice");
  CHECK_CONTAINS(refusal(kernel_text("mov.u32 %r1, 99999999999999999999;")), "malformed number");
  CHECK_CONTAINS(refusal(kernel_text("mov.u32 %r1, 1 / (2 - 2);")), "divided by zero");
  CHECK_CONTAINS(refusal(kernel_text("mov.u32 %r1, 1.5 * 2;")), "expected an integer");
}

TEST_CASE("PTX past a limit is refused") {
  CHECK_CONTAINS(refusal(std::string(ptx::max_text_bytes + 1, ' ')), "larger than 256 MiB");
  CHECK_CONTAINS(refusal(kernel_text(std::string(100000, '{'))), "nested too deeply");
  CHECK_CONTAINS(refusal(kernel_text("mov.u32 " + std::string(100000, '['))), "nested too deeply");
  CHECK_CONTAINS(refusal(kernel_text("mov.u32 " + std::string(100000, '('))), "nested too deeply");
  CHECK_CONTAINS(refusal(".version 8.0 .global .b64 a[4294967296][4294967296];"), "past its limit");
  CHECK_THROWS_AS(Harness(kernel_text("", ".global .b8 huge[8000000000];")), ptx::ParseError);
}

TEST_CASE("file names and sections are kept") {
  const ptx::Module module = ptx::parse(R"(.version 8.0
      .file 3 "/home/zo\303\253/a \"b\".cu", 1700000000, 42
      .section .debug_str {.b8 65,0 })");
  CHECK(module.files.at(3) == "/home/zoë/a \"b\".cu");
  REQUIRE(module.sections.size() == 1);
  CHECK(module.sections[0].name == ".debug_str");
  CHECK(module.sections[0].body == ".b8 65,0 ");
}

TEST_CASE("initialisers hold numbers and addresses") {
  Harness harness(kernel_text("", R"(
      .const .align 4 .f32 reals[3] = {0f3F800000, -2.5};
      .global .u32 numbers[] = {0x10, 010, 0b11U, -1};
      .global .u64 pointer = generic(numbers)+4;
      .global .b8 packed[2] = {7, 0xFF0000(numbers)};)"));
  const auto value = [&]<class T>(const char* name, unsigned index, T result) {
    std::memcpy(&result, harness.device.find_variable(name)->data + index * sizeof(T), sizeof(T));
    return result;
  };
  CHECK(value("reals", 0, 0.0F) == 1);
  CHECK(value("reals", 1, 0.0F) == -2.5);
  CHECK(value("reals", 2, 9.0F) == 0);
  CHECK(value("numbers", 1, 0) == 8);
  CHECK(value("numbers", 2, 0) == 3);
  CHECK(value("numbers", 3, 0) == -1);
  const std::uint64_t address = harness.device.find_variable("numbers")->address;
  CHECK(value("pointer", 0, std::uint64_t{}) == address + 4);
  CHECK(value("packed", 1, std::uint8_t{}) == (address >> 16 & 0xff));
}

TEST_CASE("names read as the student wrote them") {
  CHECK(function_name("_Z6reduceILi256EEvPf") == "reduce<256>");
  CHECK(function_name("_ZN12_GLOBAL__N_14scanEPFviE") == "scan");
  CHECK(function_name("plain") == "plain");
  CHECK(variable_name("_ZZ8multiplyPKfE4tile") == "tile");
  CHECK(variable_name("f") == "f");
}

}  // namespace
}  // namespace pmpp::simulator
