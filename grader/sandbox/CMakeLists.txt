pmpp_sources(child_sources child)
add_executable(pmpp-sandbox ${child_sources})
target_link_libraries(pmpp-sandbox PRIVATE pmpp_common pmpp::seccomp)
pmpp_place(pmpp-sandbox lib/pmpp)
