#if PMPP_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char** argv) {
  // Catch2 2 returns the number of failures, and 77 of them must not read as a skipped test.
  return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
}
