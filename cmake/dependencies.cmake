# Every library that pmpp needs. scripts/setup installs the ones listed in `missing-libraries`,
# so a new one also needs its package names in scripts/setup and scripts/conda.sh.

find_package(Threads REQUIRED)

set(packages CLI11 fmt nlohmann_json PNG OpenMP LibArchive yaml-cpp)
if(PMPP_TESTS)
  list(APPEND packages Catch2)
endif()
set(missing "")
foreach(package IN LISTS packages)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

# These ship no CMake package that every distribution has, and pkg-config may be absent.
find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  list(APPEND missing xxHash)
endif()
find_path(DW_INCLUDE_DIR elfutils/libdw.h)
find_library(DW_LIBRARY dw)
find_library(ELF_LIBRARY elf)
if(NOT (DW_INCLUDE_DIR AND DW_LIBRARY AND ELF_LIBRARY))
  list(APPEND missing elfutils)
endif()
find_path(CMARK_INCLUDE_DIR cmark-gfm-extension_api.h)
find_library(CMARK_LIBRARY cmark-gfm)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions)
if(NOT (CMARK_INCLUDE_DIR AND CMARK_LIBRARY AND CMARK_EXTENSIONS_LIBRARY))
  list(APPEND missing cmark-gfm cmark-gfm-extensions)
endif()
find_path(SECCOMP_INCLUDE_DIR seccomp.h)
find_library(SECCOMP_LIBRARY seccomp)
if(NOT (SECCOMP_INCLUDE_DIR AND SECCOMP_LIBRARY))
  list(APPEND missing libseccomp)
endif()

if(missing)
  list(JOIN missing " " missing)
  file(WRITE ${PROJECT_BINARY_DIR}/missing-libraries "${missing}\n")
  message(FATAL_ERROR "Missing libraries: ${missing}. ./pmpp installs them; see docs/install.md.")
endif()

add_library(pmpp::dw INTERFACE IMPORTED)
target_include_directories(pmpp::dw INTERFACE ${DW_INCLUDE_DIR})
target_link_libraries(pmpp::dw INTERFACE ${DW_LIBRARY} ${ELF_LIBRARY})

add_library(pmpp::cmark INTERFACE IMPORTED)
target_include_directories(pmpp::cmark INTERFACE ${CMARK_INCLUDE_DIR})
target_link_libraries(pmpp::cmark INTERFACE ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY})

add_library(pmpp::seccomp INTERFACE IMPORTED)
target_include_directories(pmpp::seccomp INTERFACE ${SECCOMP_INCLUDE_DIR})
target_link_libraries(pmpp::seccomp INTERFACE ${SECCOMP_LIBRARY})

add_library(pmpp::archive INTERFACE IMPORTED)
target_link_libraries(pmpp::archive INTERFACE LibArchive::LibArchive)

# yaml-cpp 0.8 renamed its target.
add_library(pmpp::yaml INTERFACE IMPORTED)
target_link_libraries(pmpp::yaml INTERFACE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# Newer releases take fmt::format out of <fmt/core.h>, which is the quicker header in older ones.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
