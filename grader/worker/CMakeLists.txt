add_library(pmpp_worker_protocol STATIC channel.cpp client.cpp mpirun.cpp protocol.cpp together.cpp)
pmpp_join_by_folder(pmpp_worker_protocol)
target_link_libraries(pmpp_worker_protocol PUBLIC pmpp_common)

pmpp_sources(child_sources child)
add_executable(pmpp-worker ${child_sources})
target_link_libraries(pmpp-worker PRIVATE pmpp_worker_protocol ${CMAKE_DL_LIBS})
# Only what modules are meant to call, so that no name of ours can capture one of the student's.
target_link_options(pmpp-worker PRIVATE
  LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/child/exports.list)
pmpp_place(pmpp-worker lib/pmpp)
pmpp_share(grader/worker/support.cu grader/worker/ranks)

add_library(pmpp-loopback SHARED loopback.cpp)
pmpp_place(pmpp-loopback lib/pmpp)
