// atomic_ref: each operation alone against a serial model, then all items at once.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <heddle/heddle.hpp>
#include <limits>
#include <numeric>

#include "support/device_test.hpp"

namespace {

using heddle::atomic_ref;
using heddle::grid;
using heddle::memory_order;
using heddle::memory_scope;
using heddle::view;

template <class T>
using group_atomic = atomic_ref<T, memory_order::relaxed, memory_scope::work_group>;

template <class T>
concept can_store = requires(atomic_ref<T> a) { a.store(0); };
template <class T>
concept can_add = requires(atomic_ref<T> a) { a.fetch_add(0); };
static_assert(can_store<short> && !can_store<const int> && can_add<double> && can_add<short> && !can_add<bool>);

// clang-format off
enum class op {
  load, store, assign, exchange, compare_strong, compare_weak, add, sub, min, max, add_assign, sub_assign,
  bit_and, bit_or, bit_xor, and_assign, or_assign, xor_assign, pre_increment, post_increment, pre_decrement,
  post_decrement,  // integers
  inc, dec,        // unsigned integers
};
// clang-format on

template <class T>
constexpr op last_op = std::is_unsigned_v<T> ? op::dec : (std::is_integral_v<T> ? op::post_decrement : op::sub_assign);

constexpr int swapped_in = 77;

template <class T>
struct trial {
  op what;
  memory_order order;
  memory_scope scope;
  bool in_local_memory;
  bool exchanged;
  T object, operand, result;
};

template <class T>
HEDDLE_FN T perform(const atomic_ref<T>& a, trial<T>& t) {
  T x = t.operand;
  switch (t.what) {
    case op::load: return a.load(t.order, t.scope);
    case op::store: return a.store(x, t.order, t.scope), static_cast<T>(a);
    case op::assign: return a = x;
    case op::exchange: return a.exchange(x, t.order, t.scope);
    case op::compare_strong: return t.exchanged = a.compare_exchange_strong(x, swapped_in, t.order, t.scope), x;
    case op::compare_weak:
      return t.exchanged = a.compare_exchange_weak(x, swapped_in, t.order, memory_order::acquire, t.scope), x;
    case op::add: return a.fetch_add(x, t.order, t.scope);
    case op::sub: return a.fetch_sub(x, t.order, t.scope);
    case op::min: return a.fetch_min(x, t.order, t.scope);
    case op::max: return a.fetch_max(x, t.order, t.scope);
    case op::add_assign: return a += x;
    case op::sub_assign: return a -= x;
    default: break;
  }
  if constexpr (std::is_unsigned_v<T>) {
    if (t.what == op::inc) return a.fetch_inc(x, t.order, t.scope);
    if (t.what == op::dec) return a.fetch_dec(x, t.order, t.scope);
  }
  if constexpr (std::is_integral_v<T>) {
    switch (t.what) {
      case op::bit_and: return a.fetch_and(x, t.order, t.scope);
      case op::bit_or: return a.fetch_or(x, t.order, t.scope);
      case op::bit_xor: return a.fetch_xor(x, t.order, t.scope);
      case op::and_assign: return a &= x;
      case op::or_assign: return a |= x;
      case op::xor_assign: return a ^= x;
      case op::pre_increment: return ++a;
      case op::post_increment: return a++;
      case op::pre_decrement: return --a;
      default: return a--;
    }
  }
  return x;
}

struct perform_trials {
  template <class T>
  HEDDLE_FN void operator()(auto item, T* local, view<trial<T>> trials) const {
    if (item.get_global_id(0) >= trials.size()) return;
    trial<T>& t = trials[item.get_global_id(0)];
    T& slot = local[item.get_local_id(0)];
    slot = t.object;
    t.result = perform(atomic_ref{t.in_local_memory ? slot : t.object}, t);
    if (t.in_local_memory) t.object = slot;
  }
};

template <class T>
bool same_bits(T a, T b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

/// What the object holds afterwards. Integers are combined as unsigned ones, which wrap.
template <class T>
T modelled(op what, T old, T x) {
  const auto a = static_cast<std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>>(old);
  const auto b = static_cast<decltype(a)>(x);
  if (what == op::load) return old;
  if (what <= op::exchange) return x;
  if (what <= op::compare_weak) return same_bits(old, x) ? swapped_in : old;
  if (what == op::add || what == op::add_assign) return static_cast<T>(a + b);
  if (what == op::sub || what == op::sub_assign) return static_cast<T>(a - b);
  if constexpr (std::is_floating_point_v<T>) {
    if (old == x) return std::signbit(old) == (what == op::min) ? old : x;
    return what == op::min ? std::fmin(old, x) : std::fmax(old, x);
  } else {
    if (what <= op::max) return what == op::min ? std::min(old, x) : std::max(old, x);
    if (what == op::bit_and || what == op::and_assign) return old & x;
    if (what == op::bit_or || what == op::or_assign) return old | x;
    if (what == op::bit_xor || what == op::xor_assign) return old ^ x;
    if (what <= op::post_decrement) return static_cast<T>(what <= op::post_increment ? a + 1 : a - 1);
    if (what == op::inc) return static_cast<T>(a < b ? a + 1 : 0);
    return static_cast<T>(a != 0 && a <= b ? a - 1 : b);
  }
}

bool gives_new_value(op what) {
  using enum op;
  return std::ranges::count(std::array{store, assign, add_assign, sub_assign, and_assign, or_assign, xor_assign,
                                       pre_increment, pre_decrement},
                            what) != 0;
}

template <class T>
void expect_each_operation(heddle::queue& q) {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{0, 4, 8, 16, static_cast<T>(-3), static_cast<T>(-9), limits::lowest(), limits::max()};
  if constexpr (std::is_floating_point_v<T>) {
    for (const T x : {-T{0}, limits::infinity(), limits::quiet_NaN(), -limits::quiet_NaN()}) values.push_back(x);
  }
  std::vector<trial<T>> trials;
  for (int what = 0; what <= static_cast<int>(last_op<T>); ++what) {
    for (int way = 0; way < 5 * 5 * 2; ++way) {
      // Every pair of values meets a few of the ways, and every way a few of the pairs.
      for (std::size_t pair = way % 7; pair < values.size() * values.size(); pair += 7) {
        trials.push_back({op{what}, memory_order{way % 5}, memory_scope{way / 5 % 5}, way >= 25, false,
                          values[pair / values.size()], values[pair % values.size()], 0});
      }
    }
  }
  auto on_device = q.upload(trials);
  q.parallel_for(heddle::cover(trials.size(), 64), perform_trials{}, heddle::local_memory<T[64]>(), on_device);
  const auto found = q.download(on_device);
  const auto same = [](T a, T b) { return same_bits(a, b) || (a != a && b != b); };
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const trial<T>& t = trials[i];
    const T after = modelled(t.what, t.object, t.operand);
    const bool compares = t.what == op::compare_strong || t.what == op::compare_weak;
    ASSERT_TRUE(same(found[i].object, after) && same(found[i].result, gives_new_value(t.what) ? after : t.object) &&
                found[i].exchanged == (compares && same_bits(t.object, t.operand)))
        << "operation " << static_cast<int>(t.what) << ", order " << static_cast<int>(t.order) << ", scope "
        << static_cast<int>(t.scope) << ", local " << t.in_local_memory << ", on " << t.object << " with " << t.operand
        << " gave " << found[i].result << " and left " << found[i].object;
  }
}

/// Every item works on the same few objects, both in global memory and in its group's local memory.
struct contend {
  template <class T>
  HEDDLE_FN void operator()(auto group, T* local, view<T> global, view<T> tickets) const {
    group.single([&] { local[0] = 0, local[1] = 0; });
    group.parallel_for_work_item([&](auto item) {
      const T own = static_cast<T>(item.get_global_id(0)) - 1000;
      tickets[item.get_global_id(0)] = atomic_ref{global[0]}.fetch_add(1);
      atomic_ref{global[1]}.fetch_min(own);
      atomic_ref{global[2]}.fetch_max(own);
      const atomic_ref by_loop{global[3]};
      if (item.get_local_id(0) % 10 == 0) {
        for (T seen = by_loop; !by_loop.compare_exchange_weak(seen, seen + 2);) {
        }
      }
      group_atomic<T>{local[0]} -= 3;
      group_atomic<T>{local[1]}.fetch_max(static_cast<T>(item.get_local_id(0) * 37 % 100));
    });
    group.single([&] { atomic_ref{global[4]} += local[0] + local[1]; });
  }
};

template <class T>
void expect_no_lost_update(heddle::queue& q) {
  constexpr int groups = 60, items = groups * 100, by_loop = groups * 20;
  auto global = q.upload(std::vector<T>(5, 0));
  heddle::buffer<T> tickets{q, items};
  q.parallel_for_work_group(grid{groups, 100}, contend{}, heddle::local_memory<T[2]>(), global, tickets);
  EXPECT_EQ(q.download(global), (std::vector<T>{items, -1000, items - 1001, by_loop, groups * (99 - 300)}));
  std::vector<T> drawn = q.download(tickets), expected(items);
  std::sort(drawn.begin(), drawn.end());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(drawn == expected);
}

/// Neighbours share a word, so a store that wrote all of it would show.
struct copy_narrow_values {
  template <class T>
  HEDDLE_FN void operator()(auto item, T* local, view<const T> in, view<T> out) const {
    const std::size_t i = item.get_local_id(0);
    const auto order = static_cast<memory_order>(i % 5);
    group_atomic<T>{local[i]}.store(atomic_ref{in[i]}.load(order), order);
    heddle::group_barrier(item.get_group());
    atomic_ref{out[i]}.store(group_atomic<const T>{local[i ^ 1]}.load(order), order);
  }
};

template <class T>
void expect_narrow_access(heddle::queue& q) {
  std::vector<T> values(64), expected(64);
  for (int i = 0; i < 64; ++i) expected[i ^ 1] = values[i] = static_cast<T>(i * 1021 - 9000);
  const auto in = q.upload(values);
  heddle::buffer<T> out{q, 64};
  q.parallel_for(grid{1, 64}, copy_narrow_values{}, heddle::local_memory<T[64]>(), in, out);
  EXPECT_EQ(q.download(out), expected);
}

}  // namespace

DEVICE_TEST(atomic_ref, each_operation_on_integers) {
  expect_each_operation<std::int32_t>(q);
  expect_each_operation<std::uint32_t>(q);
  expect_each_operation<std::int64_t>(q);
  expect_each_operation<std::uint64_t>(q);
}

DEVICE_TEST(atomic_ref, each_operation_on_floats) {
  expect_each_operation<float>(q);
  expect_each_operation<double>(q);
}

DEVICE_TEST(atomic_ref, adds_subnormals_as_the_manual_says) {
  auto narrow = q.upload({0.F});
  auto wide = q.upload({0.});
  q.parallel_for(
      4, HEDDLE_LAMBDA((auto, view<float> x, view<double> y) {
        atomic_ref{x[0]}.fetch_add(0x1p-133F);
        atomic_ref{y[0]}.fetch_add(0x1p-1030);
      }),
      narrow, wide);
  const bool is_nvidia = q.get_device().info().name.starts_with("NVIDIA") || q.get_device().info().backend == "cuda";
  EXPECT_EQ(q.download(narrow)[0], is_nvidia ? 0 : 0x1p-131F);
  EXPECT_EQ(q.download(wide)[0], 0x1p-1028);
}

DEVICE_TEST(atomic_ref, loses_no_update_under_contention) {
  expect_no_lost_update<std::int32_t>(q);
  expect_no_lost_update<double>(q);
}

DEVICE_TEST(atomic_ref, loads_and_stores_narrow_and_const_values) {
  expect_narrow_access<std::int8_t>(q);
  expect_narrow_access<std::uint16_t>(q);
}
