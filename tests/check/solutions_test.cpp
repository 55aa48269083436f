// Ways through the course's solutions that the exercises' own cases do not take.
#include <fmt/core.h>

#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

TEST_ON_BOTH("the layer's solution is right with many channels and large filters") {
  const int k = GENERATE(4, 5);
  const Desk desk;
  desk.write("course.json", fmt::format(R"({{"format": 1, "chapters": [{{
    "number": 1, "title": "Layers", "exercises": [{{
      "id": "ch01-layer", "title": "Layer", "problem": "conv-layer", "sizes": {{
        "batch": {{"max": 2}}, "channels": {{"min": 32, "max": 32}}, "filters": {{"max": 3}},
        "height": {{"max": 5}}, "width": {{"max": 7}}, "k": {{"min": {0}, "max": {0}}}}}}}]}}]}})",
                                        k));
  const std::string solution = read_file(source_root / "solutions/ch19/ch19-cnn.cu");
  const Ran ran = desk.check("ch01-layer", solution, {"--device", device});
  INFO(ran.out);
  CHECK(ran.verdict() == "pass");
  CHECK_CONTAINS(ran.out, fmt::format("transform_input<{}>", k));
}
