#include "cluster/mpi_communicator.hpp"

#if PARLOUR_HAS_MPI
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "core/integers.hpp"
#include "core/stopwatch.hpp"

namespace parlour {
namespace {

// MPI's own waits spin, which would take a processor from the workers. The naps grow with the wait,
// so that a quick exchange stays quick.
void wait_for(MPI_Request& request) {
  constexpr double longest_nap = 1e-3;
  const Stopwatch waited;
  int is_done = 0;
  MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  while (is_done == 0) {
    const std::chrono::duration<double> nap(std::min(waited.seconds() / 4, longest_nap));
    std::this_thread::sleep_for(nap);
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  }
}

// By the rank within the node.
std::vector<Processors> processors_of_ranks(MPI_Comm node, int ranks) {
  Processors own = allowed_processors();
  auto most = static_cast<int>(own.size());
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, node);
  constexpr int none = -1;
  own.resize(most, none);
  std::vector<int> all(own.size() * ranks);
  MPI_Allgather(own.data(), most, MPI_INT, all.data(), most, MPI_INT, node);
  std::vector<Processors> allowed;
  for (auto first = all.begin(); first != all.end(); first += most)
    allowed.emplace_back(first, std::find(first, first + most, none));
  return allowed;
}

// Each processor is split evenly among the ranks of its node that may run on it.
double share_of_processors(std::span<const Processors> allowed, int rank) {
  std::map<int, int> users;
  for (const Processors& some : allowed) {
    for (const int processor : some) ++users[processor];
  }
  double processors = 0;
  for (const int processor : allowed[rank]) processors += 1.0 / users[processor];
  return processors / static_cast<double>(allowed[rank].size());
}

class MpiCommunicator : public Communicator {
 public:
  MpiCommunicator() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks_on_node);
    int rank_in_node = 0;
    MPI_Comm_rank(node, &rank_in_node);
    const std::vector<Processors> allowed = processors_of_ranks(node, ranks_on_node);
    processor_share = share_of_processors(allowed, rank_in_node);
    own_places = places_of_rank(own_places, allowed, rank_in_node);
    MPI_Comm_free(&node);
  }
  ~MpiCommunicator() override {
    // Another shard's ranks may have hours to go.
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    wait_for(request);
    MPI_Finalize();
  }

  void split(int group) override {
    MPI_Comm_split(ranks_, group, rank, &ranks_);
    MPI_Comm_rank(ranks_, &rank);
    MPI_Comm_size(ranks_, &size);
  }

  std::vector<double> sum(std::vector<double> values) override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE,
                   MPI_SUM, ranks_, &request);
    wait_for(request);
    return values;
  }

  std::string broadcast(std::string bytes, int from_rank) override {
    int64_t length = std::ssize(bytes);
    MPI_Bcast(&length, 1, MPI_INT64_T, from_rank, ranks_);
    bytes.resize(length);
    for (int64_t sent = 0; sent < length; sent += largest_int32) {
      MPI_Bcast(&bytes[sent], static_cast<int>(std::min(length - sent, largest_int32)), MPI_CHAR,
                from_rank, ranks_);
    }
    return bytes;
  }

  void abandon(int exit_status) override { MPI_Abort(MPI_COMM_WORLD, exit_status); }

 private:
  // These wait by spinning, so they belong just after a sum. In return they pass their data along
  // a tree, where Open MPI's other kind would link the lead with every rank.
  void gather(std::span<const std::byte> own, std::span<std::byte> all) override {
    const auto each = static_cast<int>(own.size());
    MPI_Gather(own.data(), each, MPI_BYTE, all.data(), each, MPI_BYTE, 0, ranks_);
  }
  void scatter(std::span<const std::byte> all, std::span<std::byte> own) override {
    const auto each = static_cast<int>(own.size());
    MPI_Scatter(all.data(), each, MPI_BYTE, own.data(), each, MPI_BYTE, 0, ranks_);
  }

  MPI_Comm ranks_ = MPI_COMM_WORLD;
};

}  // namespace

std::unique_ptr<Communicator> join_mpi_ranks() { return std::make_unique<MpiCommunicator>(); }

}  // namespace parlour
#endif
