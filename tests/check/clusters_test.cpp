// Ranks, overlap and the optional libraries. Sample answers cover the mistakes of the lessons.
#include "tests/check/ranks.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

const Words simulated = {"--device", "sim"};

Ran check_halo(const std::string& code, const Words& options) {
  require_mpi();
  return Desk().check("ch23-mpi-halo", halo_exchange_after(code), options);
}

}  // namespace

TEST_ON_BOTH("a rank that dies is named, with its last words") {
  const Ran ran =
      check_halo(R"(if (rank == 1) { puts("farewell"); abort(); })", {"--device", device});
  CHECK(ran.causes() == "crash host-signal\n");
  CHECK_CONTAINS(ran.errors().at(0).message, "on rank 1");
  CHECK_CONTAINS(ran.at("/results/0/output"), "farewell");
}

TEST_CASE("a rank that exits with 0 fails") {
  CHECK(check_halo("if (rank == 2) exit(0);", simulated).causes() == "crash early-exit\n");
}

TEST_ON_BOTH("a rank that skips the exchange deadlocks the others") {
  const Ran ran = check_halo("if (rank == 2) return;", {"--device", device});
  CHECK_CONTAINS(ran.causes(), "timeout deadlock");
  CHECK_CONTAINS(ran.at("/results/0/findings"), "rank 2 has returned from solve");
  CHECK_CONTAINS(ran.at("/results/0/findings"), "rank 0 waits in MPI_Sendrecv");
}

TEST_CASE("an endless loop is blamed on its rank, not on those that wait for it") {
  const Ran ran = check_halo("if (rank == 2) pause();", {"--device", "sim", "--time-limit", "3"});
  CHECK(ran.causes() == "timeout host-timeout\n");
  CHECK_CONTAINS(ran.errors().at(0).message, "on rank 2");
}

TEST_CASE("a slow rank is no deadlock") {
  const std::string nap = "static int calls; if (rank == 1 && width == 33 && !calls++) sleep(3);";
  CHECK(check_halo(nap, simulated).verdict() == "pass");
}

TEST_CASE("starting MPI again is explained") {
  const Ran ran = check_halo("MPI_Init(nullptr, nullptr);", simulated);
  CHECK(ran.causes() == "crash communication-error\n");
  CHECK_CONTAINS(ran.errors().at(0).where.text, "MPI_Init");
}

TEST_CASE("ranks start with a long temporary folder that has a space in it, and leave it empty") {
  require_mpi();
  Desk desk;
  const fs::path temporary = desk.path() / ("my files " + std::string(100, 'x'));
  fs::create_directory(temporary);
  desk.environment = {"TMPDIR=" + temporary.string()};
  const Ran ran = desk.check("ch23-mpi-halo", halo_exchange_after(""), simulated);
  CHECK(ran.verdict() == "pass");
  CHECK(ran.at("/results/0/cases/0/ranks") == "3");
  CHECK(fs::is_empty(temporary));
}

TEST_CASE("without MPI its exercises are ungraded, and the machine is still ready") {
  Desk desk;
  desk.environment = {"PMPP_MPIRUN=/nowhere/mpirun"};
  const Ran checked = desk.check("ch23-mpi-halo", halo_exchange_after(""), {});
  CHECK(checked.verdict() == "ungraded");
  CHECK_CONTAINS(checked.at("/results/0/obstacle/remedy"), "libopenmpi-dev");
  const Ran examined = desk.run({"doctor"});
  CHECK(examined.status == 0);
  CHECK_CONTAINS(examined.out, "libopenmpi-dev");
}

TEST_CASE("an mpirun that fails is not the student's fault") {
  require_mpi();
  Desk desk;
  const fs::path mpirun = desk.write("bin/mpirun", "#!/bin/sh\necho no slots today\nexit 1\n");
  const fs::path mpicc = desk.write("bin/mpicc", "#!/bin/sh\nexec mpicc \"$@\"\n");
  for (const fs::path& script : {mpirun, mpicc}) fs::permissions(script, fs::perms::owner_all);
  desk.environment = {"PMPP_MPIRUN=" + mpirun.string()};
  const Ran ran = desk.check("ch23-mpi-halo", halo_exchange_after(""), simulated);
  CHECK(ran.verdict() == "ungraded");
  CHECK_CONTAINS(ran.at("/results/0/obstacle/cause"), "no slots today");
}

TEST_CASE("the simulator judges the NCCL exercise on a machine without NCCL") {
  require_mpi();
  Desk desk;
  desk.environment = {"NCCL_HOME=/nowhere"};
  const Ran ran = desk.check("ch23-nccl", chapter_23_solution("ch23-nccl"), {});
  CHECK(ran.verdict() == "pass");
  CHECK(ran.at("/results/0/device") == "simulator");
}

TEST_CASE("a NCCL call that the simulator lacks is ungraded") {
  require_mpi();
  Desk desk;
  if (GENERATE(false, true)) desk.environment = {"NCCL_HOME=/nowhere"};
  const std::string source =
      replace_all(chapter_23_solution("ch23-nccl"), "ncclGroupEnd();",
                  "ncclGroupEnd(); ncclBcast(above, 0, ncclFloat, 0, comm, stream);");
  CHECK(desk.check("ch23-nccl", source, simulated).verdict() == "ungraded");
}

TEST_CASE("NCCL messages of unequal length are explained") {
  require_mpi();
  const std::string source = replace_all(chapter_23_solution("ch23-nccl"), "ncclSend(in, width,",
                                         "ncclSend(in, 2 * width,");
  const Ran ran = Desk().check("ch23-nccl", source, simulated);
  CHECK(ran.causes() == "crash communication-error\n");
  CHECK_CONTAINS(ran.errors().at(0).message, "sends another amount");
}

TEST_CASE("without NVSHMEM its exercise is ungraded, and doctor says how to get it") {
  Desk desk;
  desk.environment = {"NVSHMEM_HOME=/nowhere"};
  const Ran checked = desk.check("ch23-nvshmem", chapter_23_solution("ch23-nvshmem"), {});
  CHECK(checked.verdict() == "ungraded");
  CHECK_CONTAINS(desk.run({"doctor", "--json"}).at("/checks"), "pip install nvidia-nvshmem-cu");
}

TEST_CASE("an author's mistakes with ranks and overlap are named") {
  using Example = std::pair<std::string, const char*>;
  const auto [keys, words] = GENERATE(Example{R"("split": "rows")", "go together"},
                                      Example{R"("split": "slab", "libraries": ["mpi"])", "split"},
                                      Example{R"("overlap": "messages")", "copies"});
  const Desk desk;
  desk.write("course.json", R"({"format": 1, "chapters": [{"number": 1, "title": "A", "exercises": [
      {"id": "ch01-a", "title": "A", "problem": "diffusion", )" +
                                keys + "}]}]}");
  const Ran ran = desk.run({"list"});
  CHECK(ran.status == 3);
  CHECK_CONTAINS(ran.err, words);
}

TEST_CASE("overlap that the simulator cannot follow is ungraded") {
  const std::string source =
      replace_all(chapter_23_solution("ch23-streams"), "cudaMemcpyDeviceToHost, stream);",
                  "cudaMemcpyDeviceToHost, stream); cudaStreamQuery(stream);");
  CHECK(Desk().check("ch23-streams", source, simulated).verdict() == "ungraded");
}

TEST_ON_BOTH("the timeline has each piece's three steps, in order") {
  const Ran ran = Desk().run({"check", "ch23-streams", "--solution", "--device", device, "--json"});
  CHECK(ran.at("/results/0/timeline/measured") == (device == "gpu" ? "true" : "false"));
  double in_end = 0;
  double bytes_in = 0;
  int kernels = 0;
  for (int i = 0; i < 36; ++i) {
    const std::string step = "/results/0/timeline/operations/" + std::to_string(i);
    CHECK(ran.number(step + "/start") < ran.number(step + "/end"));
    CHECK(ran.number(step + "/end") <= ran.number("/results/0/timeline/length"));
    if (ran.at(step + "/kind") == "copy-in") {
      if (bytes_in == 0) in_end = ran.number(step + "/end");
      bytes_in += ran.number(step + "/bytes");
    } else if (ran.at(step + "/kind") == "kernel" && kernels++ == 0) {
      CHECK(ran.number(step + "/start") >= in_end);
    }
  }
  CHECK(kernels == 12);
  CHECK_CONTAINS(ran.at("/results/0/timeline/case"), "n = " + format_count(bytes_in / 4) + ",");
}
