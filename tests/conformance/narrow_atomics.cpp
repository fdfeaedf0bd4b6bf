// Read-modify-writes of 8 and 16 bits, whose neighbours in the same word change meanwhile.
#include <heddle/heddle.hpp>

#include "support/device_test.hpp"

namespace narrow_atomic_tests {

enum cell { sum, plain, least, flipped, counted, swapped, greatest, cells };
constexpr int groups = 3, group_size = 67, items = groups * group_size;

template <class T>
HEDDLE_FN T operand_of(std::size_t i) {
  return static_cast<T>(static_cast<int>(i * 37 % 201) - 100);
}

/// Item 0 also makes plain writes to a neighbour, which must be no race and must not be undone.
template <class T, heddle::memory_scope Scope>
HEDDLE_FN void update(T* at, std::size_t i) {
  using atomic = heddle::atomic_ref<T, heddle::memory_order::relaxed, Scope>;
  const T x = operand_of<T>(i);
  atomic{at[sum]} += 1;
  for (int k = 0; i == 0 && k < 100; ++k) at[plain] = static_cast<T>(at[plain] + 1);
  atomic{at[least]}.fetch_min(x);
  atomic{at[greatest]}.fetch_max(x);
  if constexpr (std::integral<T>) atomic{at[flipped]}.fetch_xor(x);
  else atomic{at[flipped]}.fetch_sub(0.5f);
  T seen = 0;
  while (!atomic{at[counted]}.compare_exchange_strong(seen, static_cast<T>(seen + 1))) {
  }
  if (atomic{at[swapped]}.exchange(1) == 0) atomic{at[sum]}.fetch_add(50);
}

struct update_both {
  template <class T>
  HEDDLE_FN void operator()(auto item, heddle::view<T> global, heddle::view<T, 2> of_groups, T* local) const {
    const std::size_t i = item.get_local_linear_id();
    update<T, heddle::memory_scope::device>(global.data(), item.get_global_linear_id());
    if (i < cells) local[i] = 0;
    heddle::group_barrier(item.get_group());
    update<T, heddle::memory_scope::work_group>(local, i);
    heddle::group_barrier(item.get_group());
    if (i < cells) of_groups(item.get_group_linear_id(), i) = local[i];
  }
};

template <class T>
std::vector<float> expected_after(int count) {
  std::vector<T> at(cells, T{0});
  for (int i = 0; i < count; ++i) {
    at[least] = std::min(at[least], operand_of<T>(i));
    at[greatest] = std::max(at[greatest], operand_of<T>(i));
    if constexpr (std::integral<T>) at[flipped] ^= operand_of<T>(i);
    else at[flipped] -= 0.5f;
  }
  at[sum] = static_cast<T>(count + 50);
  at[plain] = 100;
  at[counted] = static_cast<T>(count);
  at[swapped] = 1;
  return {at.begin(), at.end()};
}

template <class T>
void check(heddle::queue& q) {
  auto global = q.upload(std::vector<T>(cells, T{0}));
  heddle::buffer<T, 2> of_groups{q, {groups, int{cells}}};
  q.parallel_for(heddle::grid{groups, heddle::fixed<group_size>}, update_both{}, global, of_groups,
                 heddle::local_memory<T[cells]>());
  const auto as_floats = [&](const auto& memory) {
    const auto found = q.download(memory);
    return std::vector<float>(found.begin(), found.end());
  };
  EXPECT_EQ(as_floats(global), expected_after<T>(items));
  for (int g = 0; g < groups; ++g) EXPECT_EQ(as_floats(of_groups.row(g)), expected_after<T>(group_size));
}

}  // namespace narrow_atomic_tests

DEVICE_TEST(narrow_atomics, bytes_leave_their_neighbours_alone) { narrow_atomic_tests::check<std::int8_t>(q); }
DEVICE_TEST(narrow_atomics, shorts_leave_their_neighbours_alone) { narrow_atomic_tests::check<std::uint16_t>(q); }
DEVICE_TEST(narrow_atomics, halves_leave_their_neighbours_alone) { narrow_atomic_tests::check<heddle::half>(q); }
DEVICE_TEST(narrow_atomics, bfloat16s_leave_their_neighbours_alone) { narrow_atomic_tests::check<heddle::bfloat16>(q); }
