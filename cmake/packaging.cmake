# `cpack` makes a .deb, which depends on the system's libraries, and a .tar.gz, which brings them.

# An installed pmpp that finds no nvcc gets one with `share/pmpp/scripts/setup nvcc`.
install(DIRECTORY scripts DESTINATION share/pmpp USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/doc/pmpp)

set(completion ${PROJECT_SOURCE_DIR}/cli/completion/pmpp)
install(FILES ${completion}.bash DESTINATION share/bash-completion/completions RENAME pmpp)
install(FILES ${completion}.fish DESTINATION share/fish/vendor_completions.d)
# Debian's zsh looks in the second under /usr, and in the first under /usr/local.
install(FILES ${completion}.zsh DESTINATION share/zsh/site-functions RENAME _pmpp)
install(FILES ${completion}.zsh DESTINATION share/zsh/vendor-completions RENAME _pmpp)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pmpp project")
set(CPACK_PACKAGE_DESCRIPTION "Compiles a student's CUDA kernel, runs it on a GPU or a simulator,
and explains what is wrong with it. Needs nvcc 12 or later at run time.")
set(CPACK_PACKAGE_FILE_NAME pmpp-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
set(CPACK_OBJDUMP_EXECUTABLE ${CMAKE_OBJDUMP})
# These libraries are all in their headers, and their licences must go along too.
find_file(CLI11_HEADER CLI/CLI.hpp HINTS ${CLI11_DIR}/../../../include)
find_file(JSON_HEADER nlohmann/json.hpp HINTS ${nlohmann_json_DIR}/../../../include)
set(CPACK_PMPP_COMPILED_IN ${CLI11_HEADER} ${JSON_HEADER} ${XXHASH_INCLUDE_DIR}/xxhash.h)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# nvcc needs g++. No CUDA package is named: the distributions' would pull in driver libraries.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
include(CPack)
