// Kernels that cannot be widened whole. Each marked line must get that remark, no other line may get one, and the
// results must be right all the same.
#include <cstdio>
#include <heddle/heddle.hpp>
#include <numeric>

namespace {

constexpr unsigned size = 48;
using words = heddle::view<unsigned>;

unsigned sum_by_recursion(const auto& item, unsigned depth);
unsigned ping(const auto& item, unsigned depth) { return depth == 0 ? 0 : sum_by_recursion(item, depth); }
unsigned sum_by_recursion(const auto& item, unsigned depth) {
  return ping(item, depth - 1) + heddle::reduce_over_group(item.get_group(), 1U, heddle::plus<>{});
}

unsigned (*volatile unknown_function)(const void*) = [](const void*) { return 5U; };

unsigned depth_by_recursion(const auto& item, unsigned depth) {
  return depth == 0 ? item.get_local_linear_id() : 2 * depth_by_recursion(item, depth - 1) + 1;
}

bool gives(const auto& kernel, const auto& expected) {
  heddle::queue q{heddle::device::find("cpu")};
  std::vector<unsigned> reversed(size);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  heddle::buffer<unsigned> out{q, size};
  q.parallel_for(heddle::grid{1, heddle::fixed<size>}, kernel, q.upload(reversed), out);
  const std::vector<unsigned> results = q.download(out);
  for (unsigned l = 0; l < size; ++l) {
    if (results[l] != expected(l)) return std::printf("item %u has %u, not %u\n", l, results[l], expected(l)), false;
  }
  return true;
}

}  // namespace

int main() {
  bool right = gives(
      [](auto item, words in, words out) {
        out[item.get_local_id(0)] = sum_by_recursion(item, in[size - 3]);  // remark: fibers: this call has a barrier
      },
      [](unsigned) { return 2 * size; });
  right &= gives(
      [](auto item, words, words out) {
        heddle::group_barrier(item.get_group());
        out[item.get_local_id(0)] = unknown_function(&item);  // remark: fibers: this call may use the item
      },
      [](unsigned) { return 5U; });
  right &= gives(
      [](auto item, words in, words out) {
        unsigned& total = in[size - 1];
        unsigned seen = 0;
        while (!heddle::atomic_ref{total}.compare_exchange_weak(seen, seen + 2)) continue;  // remark: must take turns
        heddle::group_barrier(item.get_group());
        out[item.get_local_id(0)] = total;
      },
      [](unsigned) { return 2 * size; });
  right &= gives(
      [](auto item, words in, words out) {
        heddle::group_barrier(item.get_group());
        const std::size_t l = item.get_local_id(0);
        out[in[in[in[l]]]] = in[in[l]];  // remark: plain loop: the lanes' addresses
      },
      [](unsigned l) { return size - 1 - l; });
  right &= gives(
      [](auto item, words in, words out) {
        heddle::group_barrier(item.get_group());
        out[item.get_local_id(0)] = in[item.get_local_id(0)] * 0.5L + 1;  // remark: plain loop: this type
      },
      [](unsigned l) { return (size - 1 - l) / 2 + 1; });
  right &= gives(
      [](auto item, words in, words out) {
        const unsigned x = heddle::shift_group_left(item.get_sub_group(), depth_by_recursion(item, in[size - 2]), 0);
        out[item.get_local_id(0)] = x;
      },
      [](unsigned l) { return 2 * l + 1; });
  right &= gives(
      [](auto item, words in, words out) {
        const heddle::atomic_ref<unsigned, heddle::memory_order::acq_rel> lock{in[size - 1]};
        while (lock.exchange(1) != 0) continue;  // remark: plain loop: this loop may wait
        out[item.get_local_id(0)] = in[0]++;
        lock.store(0);
      },
      [](unsigned l) { return size - 1 + l; });
  right &= gives(
      [](auto item, words in, words out) {
        out[item.get_local_id(0)] = ping(item, in[size - 3]);  // remark: fibers: this call has a barrier
      },
      [](unsigned) { return 2 * size; });
  return right ? 0 : 1;
}
