# What the grader, the worker and the simulator all need.
pmpp_sources(common_sources support findings)
add_library(pmpp_common STATIC ${common_sources})
target_include_directories(pmpp_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(pmpp_common PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

add_subdirectory(simulator)
add_subdirectory(worker)

pmpp_sources(grader_sources analysis cases course estimate html judge profile reading report run study toolchain verify)
add_library(pmpp_grader STATIC ${grader_sources})
target_link_libraries(pmpp_grader PUBLIC pmpp_worker_protocol PRIVATE OpenMP::OpenMP_CXX PNG::PNG pmpp::dw pmpp::cmark)
pmpp_share(grader/html/page grader/study/templates)

# Problems register themselves, so none may be dropped as unused from a static library.
pmpp_sources(problem_sources problems)
add_library(pmpp_problems OBJECT ${problem_sources})
target_link_libraries(pmpp_problems PUBLIC OpenMP::OpenMP_CXX)
