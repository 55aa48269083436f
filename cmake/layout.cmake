# The build folder mirrors an installation, so pmpp finds its parts in one way: relative to itself.
#   bin/pmpp   lib/pmpp/ (private programs and libraries)   share/pmpp/ (course and sources)

# What the launcher builds: everything that is installed, and no tests.
add_custom_target(product)

# Every .cpp file directly inside the given folders.
function(pmpp_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Compiles each folder of the target as one file, which halves the first build. So the private names
# within a folder must differ.
function(pmpp_join_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(path ${source} ABSOLUTE)
    get_filename_component(folder ${path} DIRECTORY)
    file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Reads these headers once, for a target whose files cannot be joined.
function(pmpp_precompile target)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  # gcc then forgets where its own headers turn these false alarms off.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE
      -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
  endif()
endfunction()

# Builds and installs a program or shared library into `folder`.
function(pmpp_place target folder)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_dependencies(product ${target})
  # The .tar.gz brings its own libraries (cmake/bundle.cmake). An RPATH, unlike a RUNPATH, also
  # serves the libraries that those need in turn.
  file(RELATIVE_PATH bundled /${folder} /lib/pmpp/bundled)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bundled})
  # Otherwise CMake pads the build's RPATH with empty entries, which load from the current folder.
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

# Ships files or folders of the checkout at the same relative path under share/pmpp.
function(pmpp_share)
  foreach(path IN LISTS ARGN)
    get_filename_component(parent share/pmpp/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
    # Replacing a link that is right would pull it from under a pmpp that is running.
    set(link ${PROJECT_BINARY_DIR}/share/pmpp/${path})
    set(old_target "")
    if(IS_SYMLINK ${link})
      file(READ_SYMLINK ${link} old_target)
    endif()
    if(NOT old_target STREQUAL "${PROJECT_SOURCE_DIR}/${path}")
      file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${link} SYMBOLIC)
    endif()
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
      install(DIRECTORY ${PROJECT_SOURCE_DIR}/${path} DESTINATION ${parent})
    else()
      install(FILES ${PROJECT_SOURCE_DIR}/${path} DESTINATION ${parent})
    endif()
  endforeach()
endfunction()
