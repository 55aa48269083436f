// Watches the student's MPI calls through MPI's profiling interface, in which every function is
// also called PMPI_. Those that are not here go straight to Open MPI.
#include <mpi.h>

#include <algorithm>
#include <set>

#include "grader/worker/ranks/waiting.hpp"

using namespace pmpp::ranks;

namespace {

constexpr int several = -1;

std::set<MPI_Request> pending_sends;

// Waiting for sends alone brings no halo in, so it is no part of an overlap.
Traffic traffic_of(int count, const MPI_Request* requests) {
  const auto may_receive = [](MPI_Request request) {
    return request != MPI_REQUEST_NULL && pending_sends.count(request) == 0;
  };
  return requests != nullptr && std::any_of(requests, requests + std::max(count, 0), may_receive)
             ? receives
             : quiet;
}

void fail_with_error(MPI_Comm* /*communicator*/, int* error, ...) {
  char reason[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  PMPI_Error_string(*error, reason, &length);
  host->fail(nullptr, reason);
}

int refuse(const char* call) {
  host->fail(call, "pmpp starts MPI before it first calls solve, and ends it afterwards");
  return MPI_ERR_OTHER;
}

// A program that polls makes any number of tests, and only the one that succeeds matters.
template <class Test>
int watch_test(const char* call, Traffic traffic, const int* done, Test test) {
  const int error = test();
  if (error == MPI_SUCCESS && *done != 0) const Waiting over(call, several, traffic);
  return error;
}

}  // namespace

extern "C" const Job* pmpp_join(const Host* worker) {
  host = worker;
  int provided = 0;
  PMPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  MPI_Errhandler handler{};
  PMPI_Comm_create_errhandler(fail_with_error, &handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  static const Job job{[] { PMPI_Barrier(MPI_COMM_WORLD); }};
  return &job;
}

int MPI_Init(int* /*count*/, char*** /*arguments*/) {
  return refuse(__func__);
}

int MPI_Init_thread(int* /*count*/, char*** /*arguments*/, int /*wanted*/, int* /*provided*/) {
  return refuse(__func__);
}

int MPI_Finalize() {
  return refuse(__func__);
}

int MPI_Abort(MPI_Comm /*communicator*/, int /*code*/) {
  host->fail(__func__, "it ends every rank, and solve must return");
  return MPI_ERR_OTHER;
}

// MPI may buffer a send or wait for its receiver, and chooses by size. Here it always waits, so a
// program that would hang with long rows hangs with short ones too.
int MPI_Send(const void* from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group) {
  const Waiting waiting(__func__, peer, sends);
  return PMPI_Ssend(from, count, type, peer, tag, group);
}

int MPI_Isend(const void* from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group,
              MPI_Request* request) {
  const Waiting waiting(__func__, peer, sends);
  const int error = PMPI_Issend(from, count, type, peer, tag, group, request);
  if (error == MPI_SUCCESS) pending_sends.insert(*request);
  return error;
}

int MPI_Irecv(void* to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group,
              MPI_Request* request) {
  const Waiting waiting(__func__, peer, quiet);
  const int error = PMPI_Irecv(to, count, type, peer, tag, group, request);
  if (error == MPI_SUCCESS) pending_sends.erase(*request);  // handles are used again
  return error;
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  return watch_test(__func__, traffic_of(1, request), done,
                    [&] { return PMPI_Test(request, done, status); });
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  return watch_test(__func__, traffic_of(count, requests), done,
                    [&] { return PMPI_Testall(count, requests, done, statuses); });
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
  return watch_test(__func__, traffic_of(count, requests), done,
                    [&] { return PMPI_Testany(count, requests, index, done, status); });
}

#define WATCH(name, peer, traffic, parameters, arguments) \
  int name parameters {                                   \
    const Waiting waiting(#name, peer, traffic);          \
    return P##name arguments;                             \
  }

// Collectives in which each rank has one buffer to give and one to fill.
#define WATCH_EXCHANGE(name)                                                        \
  WATCH(name, several, exchanges,                                                   \
        (const void* from, int given, MPI_Datatype given_type, void* to, int taken, \
         MPI_Datatype taken_type, MPI_Comm group),                                  \
        (from, given, given_type, to, taken, taken_type, group))
#define WATCH_ROOTED(name)                                                          \
  WATCH(name, several, exchanges,                                                   \
        (const void* from, int given, MPI_Datatype given_type, void* to, int taken, \
         MPI_Datatype taken_type, int root, MPI_Comm group),                        \
        (from, given, given_type, to, taken, taken_type, root, group))

// clang-format off
WATCH(MPI_Ssend, peer, sends,
      (const void* from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group),
      (from, count, type, peer, tag, group))
WATCH(MPI_Recv, peer, receives,
      (void* to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm group,
       MPI_Status* status),
      (to, count, type, peer, tag, group, status))
WATCH(MPI_Sendrecv, several, exchanges,
      (const void* from, int given, MPI_Datatype given_type, int receiver, int given_tag, void* to,
       int taken, MPI_Datatype taken_type, int sender, int taken_tag, MPI_Comm group,
       MPI_Status* status),
      (from, given, given_type, receiver, given_tag, to, taken, taken_type, sender, taken_tag,
       group, status))
WATCH(MPI_Sendrecv_replace, several, exchanges,
      (void* data, int count, MPI_Datatype type, int receiver, int given_tag, int sender,
       int taken_tag, MPI_Comm group, MPI_Status* status),
      (data, count, type, receiver, given_tag, sender, taken_tag, group, status))
WATCH(MPI_Probe, peer, receives, (int peer, int tag, MPI_Comm group, MPI_Status* status),
      (peer, tag, group, status))
WATCH(MPI_Start, several, sends, (MPI_Request* request), (request))
WATCH(MPI_Startall, several, sends, (int count, MPI_Request* requests), (count, requests))
WATCH(MPI_Wait, several, traffic_of(1, request), (MPI_Request* request, MPI_Status* status),
      (request, status))
WATCH(MPI_Waitall, several, traffic_of(count, requests),
      (int count, MPI_Request* requests, MPI_Status* statuses), (count, requests, statuses))
WATCH(MPI_Waitany, several, traffic_of(count, requests),
      (int count, MPI_Request* requests, int* index, MPI_Status* status),
      (count, requests, index, status))
WATCH(MPI_Waitsome, several, traffic_of(count, requests),
      (int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses),
      (count, requests, done, indices, statuses))
WATCH(MPI_Barrier, several, quiet, (MPI_Comm group), (group))
WATCH(MPI_Win_fence, several, exchanges, (int promise, MPI_Win window), (promise, window))
WATCH(MPI_Bcast, several, exchanges,
      (void* data, int count, MPI_Datatype type, int root, MPI_Comm group),
      (data, count, type, root, group))
WATCH(MPI_Reduce, several, quiet,
      (const void* from, void* to, int count, MPI_Datatype type, MPI_Op how, int root,
       MPI_Comm group),
      (from, to, count, type, how, root, group))
WATCH(MPI_Allreduce, several, quiet,
      (const void* from, void* to, int count, MPI_Datatype type, MPI_Op how, MPI_Comm group),
      (from, to, count, type, how, group))
WATCH_EXCHANGE(MPI_Allgather)
WATCH_EXCHANGE(MPI_Alltoall)
WATCH_EXCHANGE(MPI_Neighbor_allgather)
WATCH_EXCHANGE(MPI_Neighbor_alltoall)
WATCH_ROOTED(MPI_Gather)
WATCH_ROOTED(MPI_Scatter)
// clang-format on
