# What the grader, the worker and the simulator all need.
pmpp_sources(common_sources support findings)
add_library(pmpp_common STATIC ${common_sources})
pmpp_join_by_folder(pmpp_common)
target_include_directories(pmpp_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(pmpp_common PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

add_subdirectory(sandbox)
add_subdirectory(simulator)
add_subdirectory(worker)

pmpp_sources(part_sources analysis cases course intake reading sandbox toolchain)
add_library(pmpp_parts STATIC ${part_sources})
pmpp_join_by_folder(pmpp_parts)
target_link_libraries(pmpp_parts PUBLIC pmpp_worker_protocol OpenMP::OpenMP_CXX PNG::PNG pmpp::dw
  pmpp::cmark pmpp::archive pmpp::yaml)
target_compile_definitions(pmpp_parts PUBLIC PMPP_VERSION="${PROJECT_VERSION}")

pmpp_sources(grader_sources
  authoring batch estimate gradebook html judge profile report run study verify)
add_library(pmpp_grader STATIC ${grader_sources})
pmpp_join_by_folder(pmpp_grader)
target_link_libraries(pmpp_grader PUBLIC pmpp_parts)
# These mostly wait for the parts above, so build them quickly instead of well.
target_compile_options(pmpp_grader PRIVATE -Og)
pmpp_share(grader/html/page grader/study/templates)
# What `course new` and `course package` copy, and what a course's own problems are built against.
pmpp_share(grader/authoring/starter grader/authoring/templates grader/problems tests/course)

# Problems register themselves, so none may be dropped as unused from a static library.
pmpp_sources(problem_sources problems)
add_library(pmpp_problems OBJECT ${problem_sources})
target_link_libraries(pmpp_problems PUBLIC OpenMP::OpenMP_CXX)
pmpp_precompile(pmpp_problems problems/problem.hpp <memory> <numeric>)
