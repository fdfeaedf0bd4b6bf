#include "ranks.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace heat {
namespace {

/// MPI's own waits spin, which would take the core from the kernels of a rank on the CPU.
void wait_yielding(std::span<MPI_Request> requests) {
  for (int done = 0; MPI_Testall(requests.size(), requests.data(), &done, MPI_STATUSES_IGNORE), !done;) {
    std::this_thread::yield();
  }
}

/// Ranks that the launcher left on the same cores take a part of them each, or one core if there are too few.
void divide_cores(MPI_Comm node, int local_rank, int local_count) {
  cpu_set_t allowed{}, kept{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<cpu_set_t> all(local_count);
  MPI_Allgather(&allowed, sizeof allowed, MPI_BYTE, all.data(), sizeof allowed, MPI_BYTE, node);
  if (std::ranges::any_of(std::array{"HEDDLE_CPU_THREADS", "OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES"},
                          std::getenv))
    return;

  const auto is_rival = [&](const cpu_set_t& other) { return CPU_EQUAL(&other, &allowed); };
  const int rivals = std::ranges::count_if(all, is_rival), cores = CPU_COUNT(&allowed);
  if (rivals == 1 || cores == 0) return;
  const int place = std::count_if(all.begin(), all.begin() + local_rank, is_rival);
  const int first = place * cores / rivals, last = std::max(first + 1, (place + 1) * cores / rivals);
  for (int core = 0, seen = 0; seen < last; ++core) {
    if (CPU_ISSET(core, &allowed) && seen++ >= first) CPU_SET(core, &kept);
  }
  sched_setaffinity(0, sizeof kept, &kept);  // heddle's threads inherit it
  heddle::set_cpu_threads(last - first);
}

}  // namespace

ranks::ranks(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);  // heddle has threads, but they never call MPI
  MPI_Comm_rank(MPI_COMM_WORLD, &own_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

ranks::~ranks() { MPI_Finalize(); }

share ranks::share_of(std::size_t rows, std::size_t rank) const {
  const std::size_t each = rows / count_, extra = rows % count_;
  return {rank * each + std::min(rank, extra), each + (rank < extra)};
}

void ranks::print_exception(bool names_rank) const {
  const std::string who = names_rank ? "heddle-heat: rank " + std::to_string(own_) : "heddle-heat";
  try {
    throw;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "%s: the plate does not fit in memory\n", who.c_str());
  } catch (const std::exception& e) {
    std::fprintf(stderr, "%s: %s\n", who.c_str(), e.what());
  }
}

void ranks::together(int failure_status, const std::function<void()>& work) const {
  const auto first_to_fail = [](int rank) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    wait_yielding({&request, 1});
    return rank;
  };
  try {
    work();
  } catch (const std::exception&) {
    if (first_to_fail(own_) == own_) print_exception(!is_root());
    throw failure{failure_status};
  }
  if (first_to_fail(count_) != count_) throw failure{failure_status};
}

void ranks::abort() const {
  print_exception(true);
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::abort();
}

heddle::device ranks::claim_device() const {
  MPI_Comm node;
  int local_rank = 0, local_count = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own_, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank);
  MPI_Comm_size(node, &local_count);
  divide_cores(node, local_rank, local_count);
  MPI_Comm_free(&node);

  std::vector<heddle::device> choices;
  together(1, [&] {
    const heddle::device best;
    const char* const setting = std::getenv("HEDDLE_DEVICE");
    const bool names_one = setting != nullptr && std::strchr(setting, ':') != nullptr;
    for (const heddle::device& d : heddle::devices()) {
      if (names_one ? d.info().id == best.info().id : d.info().backend == best.info().backend) choices.push_back(d);
    }
  });
  return choices[local_rank % choices.size()];
}

void ranks::exchange(std::size_t rows, heddle::view<const double, 2> own, heddle::view<double, 2> beyond) const {
  const auto [first, count] = share_of(rows);
  const int neighbours[] = {first > 0 ? own_ - 1 : MPI_PROC_NULL, first + count < rows ? own_ + 1 : MPI_PROC_NULL};
  MPI_Request requests[4];
  for (const int side : {0, 1}) {
    MPI_Irecv(&beyond(side, 0), beyond.extent(1), MPI_DOUBLE, neighbours[side], 0, MPI_COMM_WORLD, &requests[side]);
    MPI_Isend(&own(side, 0), own.extent(1), MPI_DOUBLE, neighbours[side], 0, MPI_COMM_WORLD, &requests[2 + side]);
  }
  wait_yielding(requests);
}

std::vector<std::string> ranks::gather(std::string line) const {
  constexpr std::size_t room = 256;
  line.resize(room - 1);  // cut, or padded with the zeros that end it
  std::vector<std::array<char, room>> all(is_root() ? count_ : 0);
  MPI_Gather(line.c_str(), room, MPI_CHAR, all.data(), room, MPI_CHAR, 0, MPI_COMM_WORLD);
  std::vector<std::string> lines(all.size());
  std::ranges::transform(all, lines.begin(), [](const auto& text) { return text.data(); });
  return lines;
}

void ranks::gather(std::span<const double> own, std::size_t rows, std::size_t columns, std::span<double> whole) const {
  std::vector<int> firsts(count_), counts(count_);
  for (int rank = 0; rank < count_; ++rank) {
    firsts[rank] = share_of(rows, rank).first;
    counts[rank] = share_of(rows, rank).count;
  }
  MPI_Datatype row;  // MPI counts in int, which is too small for the points
  MPI_Type_contiguous(columns, MPI_DOUBLE, &row);
  MPI_Type_commit(&row);
  MPI_Gatherv(own.data(), counts[own_], row, whole.data(), counts.data(), firsts.data(), row, 0, MPI_COMM_WORLD);
  MPI_Type_free(&row);
}

double ranks::maximum(double own) const {
  double largest = 0;
  MPI_Reduce(&own, &largest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  return largest;
}

}  // namespace heat
