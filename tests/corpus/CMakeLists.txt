# Each program is one test. The comments in it say what `pmpp run` must find: see check.cpp.
add_executable(corpus-check check.cpp)
target_link_libraries(corpus-check PRIVATE pmpp_common)
target_compile_options(corpus-check PRIVATE -O0)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} bugs/*.cu correct/*.cu)
foreach(program IN LISTS programs)
  add_test(NAME "corpus: ${program}"
           COMMAND corpus-check ${PROJECT_BINARY_DIR}/bin/pmpp ${CMAKE_CURRENT_SOURCE_DIR}/${program})
  set_tests_properties("corpus: ${program}" PROPERTIES TIMEOUT 600)
endforeach()
