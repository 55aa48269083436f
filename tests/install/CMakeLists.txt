# These reuse this build. tests/install/from-git, which .ci/run calls, starts from a git URL.
foreach(kind folder tarball deb)
  add_test(NAME "install: the ${kind} works on its own"
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/reuse-build.sh ${kind} ${PROJECT_BINARY_DIR})
  set_tests_properties("install: the ${kind} works on its own" PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME "install: no library is loaded from the current folder"
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/current-folder.sh ${PROJECT_BINARY_DIR})
