cmake_minimum_required(VERSION 3.22)
project(pmpp VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A command-line CUDA course and grader")

option(PMPP_TESTS "Build the tests" OFF)
option(PMPP_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${PMPP_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# elfutils ships no CMake package, and pkg-config may be absent.
find_path(DW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
add_library(pmpp::dw INTERFACE IMPORTED)
target_include_directories(pmpp::dw INTERFACE ${DW_INCLUDE_DIR})
target_link_libraries(pmpp::dw INTERFACE ${DW_LIBRARY} ${ELF_LIBRARY})

include(cmake/layout.cmake)
add_subdirectory(grader)
add_subdirectory(cli)
if(PMPP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
