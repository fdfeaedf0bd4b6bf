// `heddle-process <back end> <case>` does what only a whole process shows; CMakeLists.txt says what must come out.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <heddle/heddle.hpp>
#include <optional>

namespace {

struct set_to {
  HEDDLE_FN void operator()(std::size_t i, int* out, int value) const { out[i] = value; }
};

/// Made before heddle and any vendor's runtime have started, and so destroyed as late as a program's objects can be.
struct left_until_exit {
  std::optional<heddle::queue> q;
  heddle::buffer<int> on_device, pinned;
  heddle::table<int> numbers;
  heddle::event done;
} statics;

void leave_static_objects(const heddle::queue& q) {
  statics = {q, {q, 1000}, {q, 1000, heddle::memory_kind::pinned}, heddle::table{std::vector<int>(1000)}, {}};
  q.copy(statics.pinned, statics.numbers.view(q));
  q.parallel_for(1000, set_to{}, statics.on_device.data(), 1);
  statics.done = q.record();
  static const heddle::queue later{q.get_device()};
  later.host_task([] { std::puts("the last task ran"); });
}

void exit_with_a_fault_unseen(const heddle::queue& q) {
  q.host_task([] { throw std::logic_error{"lost fault"}; });
  q.record().wait();
  std::exit(0);
}

void run_what_a_profile_shows(const heddle::queue& q) {
  heddle::buffer<int> x{q, 1000};
  q.fill(x, 0);
  for (int turn = 0; turn < 3; ++turn) q.parallel_for(x.size(), set_to{}, x.data(), turn);
  q.parallel_for(x.size(), heddle::named("a \"b\"\\c\n\xc3\xa9\xff", set_to{}), x.data(), 5);
  heddle::queue{q.get_device()}.host_task([] {});
  std::printf("the kernel gave %d\n", q.download(x)[999]);
}

void let_a_child_exit() {
  if (fork() == 0) std::exit(0);
  wait(nullptr);
}

void launch_in_a_child(const heddle::queue& q) {
  auto x = q.upload(std::vector<int>(1 << 20));
  if (fork() == 0) {
    try {
      q.parallel_for(x.size(), set_to{}, x.data(), 1);
    } catch (const heddle::error& e) {
      std::fprintf(stderr, "threw: %s\n", e.what());
    }
    _exit(0);
  }
  wait(nullptr);
}

/// nvcc does not refuse this for the host, as it would outside a template.
template <class T>
HEDDLE_FN void add_one(T* counter) {
#ifdef HEDDLE_DETAIL_NVCC
  atomicAdd(counter, 1);
#elif !defined(HEDDLE_DETAIL_DEVICE_PASS)
  std::exit(*counter + 1);
#else
  ++*counter;
#endif
}
struct counts_with_cuda {
  HEDDLE_FN void operator()(std::size_t, int* counter) const { add_one(counter); }
};

void call_a_device_function(const heddle::queue& q) {
  statics.q = q;
  auto counter = q.upload({0});
  q.parallel_for(1000, counts_with_cuda{}, counter.data());
  q.wait();
}

/// Before any device is made.
void count_threads(bool sets_them) {
  if (sets_them) heddle::set_cpu_threads(5);
  std::printf("%u threads\n", heddle::device::find("cpu").info().compute_units);
  heddle::set_cpu_threads(7);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return std::puts("usage: heddle-process <back end> <case>"), 2;
  const std::string_view name = argv[2];
  if (name == "threads" || name == "set_threads") count_threads(name == "set_threads");
  const auto& devices = heddle::devices();
  const auto device = std::ranges::find_if(devices, [&](const auto& d) { return d.info().backend == argv[1]; });
  if (device == devices.end()) return std::puts("skipped: no such device is present"), 0;

  const heddle::queue q{*device};
  if (name == "static_objects") leave_static_objects(q);
  if (name == "unseen_fault") exit_with_a_fault_unseen(q);
  if (name == "device_function") call_a_device_function(q);
  if (name == "forked_launch") launch_in_a_child(q);
  if (name == "forked_profile") let_a_child_exit();
  if (name.ends_with("profile")) run_what_a_profile_shows(q);
  if (name.ends_with("gpu_fault")) q.parallel_for(1, set_to{}, static_cast<int*>(nullptr), 0);
  if (name == "gpu_fault") q.wait();
} catch (const heddle::error& e) {
  std::printf("threw: %s\n", e.what());
}
