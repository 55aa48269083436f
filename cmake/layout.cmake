# The build folder mirrors an installation, so pmpp finds its parts in one way: relative to itself.
#   bin/pmpp   lib/pmpp/ (private programs and libraries)   share/pmpp/ (course and sources)

# Every .cpp file directly inside the given folders.
function(pmpp_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Builds and installs a program or shared library into `folder`.
function(pmpp_place target folder)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

# Ships files or folders of the checkout at the same relative path under share/pmpp.
function(pmpp_share)
  foreach(path IN LISTS ARGN)
    get_filename_component(parent share/pmpp/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${PROJECT_BINARY_DIR}/share/pmpp/${path} SYMBOLIC)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
      install(DIRECTORY ${PROJECT_SOURCE_DIR}/${path} DESTINATION ${parent})
    else()
      install(FILES ${PROJECT_SOURCE_DIR}/${path} DESTINATION ${parent})
    endif()
  endforeach()
endfunction()
