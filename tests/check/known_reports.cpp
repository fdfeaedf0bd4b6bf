// A program with known bugs, for test_settings.py. Each argument names one to run; it prints whether the wait threw.
#include <cstdio>
#include <cstdlib>
#include <heddle/backend/check/front.hpp>
#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <heddle/heddle.hpp>
#include <thread>

namespace {

using namespace heddle;
namespace check = detail::check;

void link(int& parent, int to) {
  parent = to;  // meant
}

struct merge {
  void operator()(std::size_t i, view<int> x, bool has_new_bug) const {
    link(x[0], static_cast<int>(i));
    if (has_new_bug) x[1 + i] = x[0];  // new
  }
};

struct set_flag {
  void operator()(std::size_t, view<int> x) const { x[0] = 1; }
};

struct overrun {
  void operator()(std::size_t i, view<int> x) const { x[i] = x.data()[i + 1]; }
};

struct diverge {
  void operator()(auto item) const {
    if (item.get_group().leader()) group_barrier(item.get_group());
  }
};

// What the fronts build on.

int counter = 0;
int limit = 3;

void enter_cuda_kernel() {
  detail::cpu::use_cuda_rules();
  check::use_cuda_rules();
}

/// Threads return early, meet from two branches, wait for each other, and pass on results with a fence on one side.
struct cuda_idioms {
  void operator()(auto item, view<int> x) const {
    enter_cuda_kernel();
    const auto i = static_cast<int>(item.get_local_linear_id());
    const auto warp = item.get_sub_group();
    if (i >= 40) return;
    int* const flag = reinterpret_cast<int*>(check::local_variable(0, sizeof(int), "flag"));
    if (i == 0) *flag = 0;
    group_barrier(item.get_group());
    int first = 0;
    if (i % 2 == 0) first = select_from_group(warp, i, 0);
    else first = select_from_group(warp, i + 0, i - i);
    HEDDLE_ASSERT(item, first == i / 32 * 32);
    if (i == 32) atomic_ref{* flag} = 1;
    while (i == 0 && atomic_ref{*flag} == 0) check::yield();
    if (i != 0) return;
    x[1 + item.get_group(0)] = 1;
    atomic_fence(memory_order::seq_cst, memory_scope::device);
    if (atomic_ref{x[0]}.fetch_add(1) == 1) x[3] = x[1] + x[2];
  }
};

struct cuda_bugs {
  void operator()(auto item) const {
    enter_cuda_kernel();
    *reinterpret_cast<int*>(check::local_variable(0, sizeof(int), "tile")) = static_cast<int>(item.get_local_id(1));
    if (item.get_group().leader()) counter += limit;
    if (item.get_group().leader() && counter == 2 * limit) limit = 0;
  }
};

/// One item stands for all, as in SYCL's hierarchical form.
struct hierarchical {
  void operator()(auto item, bool has_bug) const {
    if (!item.get_group().leader()) return;
    int shared[4] = {};
    const auto for_items = [](const auto& f) {
      check::run_as_items(4, [](const void* g, std::uint32_t i) { (*static_cast<decltype(&f)>(g))(i); }, &f);
    };
    for_items([&](std::uint32_t i) { shared[i] = static_cast<int>(i); });
    for_items([&](std::uint32_t i) { shared[i] += shared[has_bug ? 3 - i : i]; });
    HEDDLE_ASSERT(item, has_bug || shared[3] == 6);
  }
};

template <class T, char>
struct größe {
  void operator()(std::size_t i, view<int> x) const;
};

void launch(const queue& q, std::string_view name, view<int> data) {
  if (name == "meant" || name == "new") q.parallel_for(4, merge{}, data, name == "new");
  if (name == "flag") q.parallel_for(4, set_flag{}, data);
  if (name == "overrun") q.parallel_for(1, overrun{}, data.subview(7, 1));
  if (name == "diverge") q.parallel_for(grid{1, 2}, diverge{});
  if (name.starts_with("cuda")) check::use_cuda_words();
  if (name == "cuda_idioms") q.parallel_for(grid{2, 64}, cuda_idioms{}, data);
  if (name == "cuda_bugs") {
    check::add_global_variable(&counter, sizeof counter, "counter", false);
    check::add_global_variable(&limit, sizeof limit, "limit", true);
    q.parallel_for(grid{range<2>{2, 1}, range<2>{2, 2}}, cuda_bugs{});
  }
  if (name.starts_with("hierarchical")) q.parallel_for(grid{2, 4}, hierarchical{}, name.ends_with("bug"));
  if (name == "odd") q.parallel_for(2, größe<int[4], '"'>{}, data);
  if (name == "exit_after_race") {
    buffer<int> shared{q, 1, memory_kind::managed};
    q.parallel_for(1, set_flag{}, shared);
    while (racy([&] { return *shared.data(); }) != 1) std::this_thread::sleep_for(std::chrono::milliseconds{20});
    *shared.data() = 2;
    std::exit(0);
  }
  if (name == "abort") std::abort();
  if (name == "fail") std::exit(3);
}

}  // namespace

int main(int argc, char** argv) try {
  const queue q;
  for (const std::string_view name : std::span{argv + 1, argv + argc}) {
    auto data = q.upload(std::vector<int>(8));
    try {
      launch(q, name, data);
      q.wait();
      std::puts("passed");
    } catch (const error&) {
      std::puts("threw");
    }
  }
} catch (const error& e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 2;
}

#line 7 "/a b/c \"d\" #1 [e] & {f} ü%.cpp"
template <class T, char C>
void größe<T, C>::operator()(std::size_t i, view<int> x) const {
  x[0] = static_cast<int>(i);
}
