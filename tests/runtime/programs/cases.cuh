#pragma once

// Makes a program of many cases, since compiling costs far more than running. The first argument
// picks one.
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  const char* name;
  void (*run)();
  const Case* next = first;
  inline static const Case* first = nullptr;

  Case(const char* case_name, void (*body)()) : name(case_name), run(body) { first = this; }
};

#define CASE(name)                       \
  void name##_case();                    \
  Case name##_entry(#name, name##_case); \
  void name##_case()

#define EXPECT(condition) \
  ((condition) ? void() : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(9)))

int main(int argc, char** argv) {
  for (const Case* known = Case::first; known != nullptr; known = known->next) {
    if (argc < 2 || std::strcmp(argv[1], known->name) != 0) continue;
    known->run();
    return 0;
  }
  return 2;
}
