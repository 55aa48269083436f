# Run by CPack on the staged files. Copies the shared libraries that pmpp links into the .tar.gz,
# since another machine may lack them or have other versions. The C and C++ runtimes stay out:
# students' modules are built against the machine's own.
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY})
file(GLOB_RECURSE staged ${prefix}/bin/* ${prefix}/lib/*)
set(binaries "")
foreach(path IN LISTS staged)
  file(READ ${path} magic LIMIT 4 HEX)
  if(magic STREQUAL 7f454c46)
    list(APPEND binaries ${path})
  endif()
endforeach()

set(CMAKE_OBJDUMP ${CPACK_OBJDUMP_EXECUTABLE})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${binaries} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
list(REMOVE_ITEM libraries ${binaries})
file(INSTALL ${libraries} DESTINATION ${prefix}/lib/pmpp/bundled FOLLOW_SYMLINK_CHAIN MESSAGE_NEVER)

include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
copy_licences(${prefix}/share/doc/pmpp/licences ${libraries} ${CPACK_PMPP_COMPILED_IN})
