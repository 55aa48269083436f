find_package(Catch2 REQUIRED)
include(Catch)

pmpp_sources(support_sources support)
add_library(pmpp_test_support STATIC ${support_sources})
target_link_libraries(pmpp_test_support PUBLIC pmpp_common Catch2::Catch2)
target_compile_definitions(pmpp_test_support
  PUBLIC PMPP_CATCH_VERSION=${Catch2_VERSION_MAJOR}
  PRIVATE PMPP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PMPP_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Tests spend their time in child processes, so build them quickly instead of well.
target_compile_options(pmpp_test_support PUBLIC -O0)

# Makes `<name>-tests` from the calling folder's .cpp files. Further arguments are libraries.
function(pmpp_tests name)
  pmpp_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE pmpp_test_support ${ARGN})
  catch_discover_tests(${name}-tests TEST_PREFIX "${name}: " PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Makes a test of each `test_` function in the calling folder's scripts, with these variables set.
function(pmpp_shell_tests suite scripts environment)
  foreach(script IN LISTS scripts)
    set(path ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(STRINGS ${path} functions REGEX "^test_")
    list(TRANSFORM functions REPLACE "\\(.*" "")
    foreach(function IN LISTS functions)
      string(REGEX REPLACE "^test_|_" " " name ${function})
      add_test(NAME "${suite}:${name}" COMMAND bash ${path} ${function})
      set_tests_properties("${suite}:${name}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "${environment}")
    endforeach()
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
