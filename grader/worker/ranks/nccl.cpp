// NCCL's sends and receives for the simulator, over MPI. The simulator does all work as it is
// queued, so a group is carried out when it ends. Its reads and writes count as work in the stream
// that the student named, and are checked for races as such.
#include <mpi.h>

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "grader/worker/ranks/include/nccl.h"
#include "grader/worker/ranks/waiting.hpp"

using namespace pmpp::ranks;

struct ncclComm {
  MPI_Comm group;
  int ranks;
  int rank;
};

namespace {

struct Message {
  const char* call;
  bool is_sent;
  void* on_device;
  std::size_t bytes;
  int peer;
  ncclComm_t communicator;
  cudaStream_t stream;
  std::vector<char> on_host;
};

int open_groups = 0;
std::vector<Message> grouped;

void require(bool condition, const char* call, const std::string& reason) {
  if (!condition) host->fail(call, reason.c_str());
}

ncclResult_t carry_out(const char* call) {
  std::vector<Message> messages = std::exchange(grouped, {});
  std::vector<MPI_Request> requests(messages.size());
  std::vector<MPI_Status> statuses(messages.size());
  bool carried = true;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    Message& message = messages[i];
    message.on_host.resize(message.bytes);
    void* buffer = message.on_host.data();
    const int bytes = static_cast<int>(message.bytes);
    MPI_Comm group = message.communicator->group;
    if (message.is_sent) {
      carried &= host->carry(message.call, buffer, message.on_device, bytes, false, message.stream);
      PMPI_Issend(buffer, bytes, MPI_BYTE, message.peer, 0, group, &requests[i]);
    } else {
      PMPI_Irecv(buffer, bytes, MPI_BYTE, message.peer, 0, group, &requests[i]);
    }
  }
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const Message& message = messages[i];
    const Waiting waiting(call, message.peer, quiet);
    const int error = PMPI_Wait(&requests[i], &statuses[i]);
    if (message.is_sent) continue;
    int bytes = 0;
    PMPI_Get_count(&statuses[i], MPI_BYTE, &bytes);
    require(error == MPI_SUCCESS && static_cast<std::size_t>(bytes) == message.bytes, message.call,
            "it expects " + std::to_string(message.bytes) + " bytes, and rank " +
                std::to_string(message.peer) + " sends another amount");
    carried &= host->carry(message.call, message.on_device, message.on_host.data(), message.bytes,
                           true, message.stream);
  }
  return carried ? ncclSuccess : ncclUnhandledCudaError;
}

ncclResult_t add(Message message, ncclDataType_t type) {
  constexpr std::size_t element_bytes[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};
  constexpr std::size_t most_elements = 1 << 27;
  const char* call = message.call;
  require(message.communicator != nullptr, call, "its communicator is null");
  require(type >= ncclInt8 && type <= ncclBfloat16, call, "its data type is unknown");
  require(message.bytes <= most_elements, call, "its count is negative, or far too large");
  require(message.peer >= 0 && message.peer < message.communicator->ranks, call,
          "there is no rank " + std::to_string(message.peer));
  message.bytes *= element_bytes[type];
  grouped.push_back(std::move(message));
  return open_groups > 0 ? ncclSuccess : carry_out(call);
}

}  // namespace

const char* ncclGetErrorString(ncclResult_t result) {
  return result == ncclSuccess ? "no error" : "unhandled cuda error";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  static int made = 0;
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  *id = {};
  ("pmpp " + std::to_string(rank) + ' ' + std::to_string(++made)).copy(id->internal, sizeof *id);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank) {
  const Waiting waiting(__func__, -1, quiet);
  ncclUniqueId first = id;
  PMPI_Bcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
  require(std::memcmp(&first, &id, sizeof id) == 0, __func__,
          "the ranks have different ids, so they would never find each other");
  ncclComm made{};
  PMPI_Comm_split(MPI_COMM_WORLD, 0, rank, &made.group);
  PMPI_Comm_set_errhandler(made.group, MPI_ERRORS_RETURN);
  PMPI_Comm_size(made.group, &made.ranks);
  PMPI_Comm_rank(made.group, &made.rank);
  require(made.ranks == ranks && made.rank == rank, __func__,
          "each MPI rank must join, with a number of its own and the number of all ranks");
  *communicator = new ncclComm(made);
  return ncclSuccess;
}

ncclResult_t ncclCommFinalize(ncclComm_t /*communicator*/) {
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) {
  if (communicator != nullptr) PMPI_Comm_free(&communicator->group);
  delete communicator;
  return ncclSuccess;
}

ncclResult_t ncclCommCount(ncclComm_t communicator, int* ranks) {
  *ranks = communicator->ranks;
  return ncclSuccess;
}

ncclResult_t ncclCommUserRank(ncclComm_t communicator, int* rank) {
  *rank = communicator->rank;
  return ncclSuccess;
}

ncclResult_t ncclGroupStart() {
  ++open_groups;
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
  require(open_groups > 0, __func__, "no group is open");
  return --open_groups > 0 ? ncclSuccess : carry_out(__func__);
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t communicator, cudaStream_t stream) {
  return add({__func__, true, const_cast<void*>(from), count, peer, communicator, stream}, type);
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t communicator, cudaStream_t stream) {
  return add({__func__, false, to, count, peer, communicator, stream}, type);
}
