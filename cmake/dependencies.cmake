# Every library that pmpp needs. scripts/setup installs the ones listed in `missing-libraries`,
# so a new one also needs its package names in scripts/setup and scripts/conda.sh.

find_package(Threads REQUIRED)

set(packages CLI11 fmt nlohmann_json PNG OpenMP)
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

# These two ship no CMake package, and pkg-config may be absent.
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

if(missing)
  list(JOIN missing " " missing)
  file(WRITE ${PROJECT_BINARY_DIR}/missing-libraries "${missing}\n")
  message(FATAL_ERROR "Missing libraries: ${missing}. ./pmpp installs them; see docs/install.md.")
endif()

add_library(pmpp::dw INTERFACE IMPORTED)
target_include_directories(pmpp::dw INTERFACE ${DW_INCLUDE_DIR})
target_link_libraries(pmpp::dw INTERFACE ${DW_LIBRARY} ${ELF_LIBRARY})

# Newer releases take fmt::format out of <fmt/core.h>, which is the quicker header in older ones.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
