// heddle-check-cost KERNEL SCALE: runs one kernel in the checked build, verifies its result, and prints the CPU time
// and the memory that it took. The work grows in step with SCALE.
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <heddle/heddle.hpp>
#include <map>
#include <random>
#include <string>

namespace {

using namespace heddle;

bool all_equal(const auto& values, auto expected) {
  return std::ranges::all_of(values, [&](auto value) { return value == expected; });
}

/// Each item moves a coin between two random accounts, and holds the locks of both. There is an account for four items.
bool locks(const queue& q, std::size_t scale) {
  const std::size_t items = 4000 * scale, accounts = items / 4;
  std::mt19937 random{1};
  std::vector<int> ends(2 * items), expected(accounts);
  for (std::size_t i = 0; i < items; ++i) {
    const std::size_t from = random() % accounts, to = (from + 1 + random() % (accounts - 1)) % accounts;
    --expected[ends[2 * i] = static_cast<int>(std::min(from, to))];
    ++expected[ends[2 * i + 1] = static_cast<int>(std::max(from, to))];
  }
  auto held = q.upload(std::vector<int>(accounts)), balances = q.upload(std::vector<int>(accounts));
  const auto transfer = [](std::size_t i, view<const int> pairs, view<int> lock, view<int> balance) {
    const int both[] = {pairs[2 * i], pairs[2 * i + 1]};
    for (const int account : both) {
      while (atomic_ref{lock[account]}.exchange(1, memory_order::acquire) != 0) continue;
    }
    --balance[both[0]];
    ++balance[both[1]];
    for (const int account : both) atomic_ref{lock[account]}.store(0, memory_order::release);
  };
  q.parallel_for(items, transfer, q.upload(ends), held, balances);
  return q.download(balances) == expected;
}

/// Each item adds to one of the eight cells of two random buckets, out of a thousand that have a lock each. So the last
/// holder of a lock has mostly touched another cell. It orders them with fences, as CUDA programs do.
bool buckets(const queue& q, std::size_t scale) {
  constexpr std::size_t count = 1000, cells = 8;
  const std::size_t items = 4000 * scale;
  std::mt19937 random{1};
  std::vector<int> chosen(2 * items), expected(count * cells);
  for (std::size_t i = 0; i < items; ++i) {
    const std::size_t one = random() % count, other = (one + 1 + random() % (count - 1)) % count;
    ++expected[chosen[2 * i] = static_cast<int>(std::min(one, other) * cells + random() % cells)];
    ++expected[chosen[2 * i + 1] = static_cast<int>(std::max(one, other) * cells + random() % cells)];
  }
  auto held = q.upload(std::vector<int>(count)), table = q.upload(std::vector<int>(count * cells));
  const auto insert = [](std::size_t i, view<const int> pairs, view<int> lock, view<int> sums) {
    const int both[] = {pairs[2 * i], pairs[2 * i + 1]};
    for (const int cell : both) {
      while (atomic_ref{lock[cell / cells]}.exchange(1) != 0) continue;
    }
    atomic_fence(memory_order::acquire, memory_scope::device);
    for (const int cell : both) ++sums[cell];
    atomic_fence(memory_order::release, memory_scope::device);
    for (const int cell : both) atomic_ref{lock[cell / cells]}.exchange(0);
  };
  q.parallel_for(items, insert, q.upload(chosen), held, table);
  return q.download(table) == expected;
}

bool tree_sum(const queue& q, std::size_t scale) {
  const std::size_t groups = 400 * scale;
  buffer<int> sums{q, groups};
  const auto sum = [](auto item, view<const int> in, view<int> out, int* tile) {
    const std::size_t i = item.get_local_id(0);
    tile[i] = in[item.get_global_id(0)];
    for (std::size_t half = 128; half != 0; half /= 2) {
      group_barrier(item.get_group());
      if (i < half) tile[i] += tile[i + half];
    }
    if (i == 0) out[item.get_group(0)] = tile[0];
  };
  q.parallel_for(grid{groups, fixed<256>}, sum, q.upload(std::vector(groups * 256, 1)), sums, local_memory<int[256]>());
  return all_equal(q.download(sums), 256);
}

bool matmul(const queue& q, std::size_t scale) {
  constexpr std::size_t tile = 16, n = 128;
  const std::size_t rows = 128 * scale;
  buffer<float> c{q, rows * n};
  const auto multiply = [](auto item, view<const float> a, view<const float> b, view<float> out, auto as, auto bs) {
    const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
    const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
    float sum = 0;
    for (std::size_t first = 0; first < n; first += tile) {
      as[y][x] = a[row * n + first + x];
      bs[y][x] = b[(first + y) * n + column];
      group_barrier(item.get_group());
      for (std::size_t k = 0; k < tile; ++k) sum += as[y][k] * bs[k][x];
      group_barrier(item.get_group());
    }
    out[row * n + column] = sum;
  };
  q.parallel_for(grid{range{rows / tile, n / tile}, fixed<tile, tile>}, multiply, q.upload(std::vector(rows * n, 1.F)),
                 q.upload(std::vector(n * n, 2.F)), c, local_memory<float[tile][tile]>(),
                 local_memory<float[tile][tile]>());
  return all_equal(q.download(c), 2.F * n);
}

/// In the group form.
bool stencil(const queue& q, std::size_t scale) {
  constexpr std::size_t size = 256, taps = 7;
  const std::size_t groups = 400 * scale;
  buffer<double> smooth{q, groups * size};
  const auto blur = [](auto group, view<const double> in, view<double> out, double* tile) {
    const std::size_t first = group.get_group_linear_id() * size;
    group.parallel_for_work_item(size + taps - 1,
                                 [&](auto item) { tile[item.get_local_id(0)] = in[first + item.get_local_id(0)]; });
    group.parallel_for_work_item([&](auto item) {
      double sum = 0;
      for (std::size_t k = 0; k < taps; ++k) sum += tile[item.get_local_id(0) + k];
      out[first + item.get_local_id(0)] = sum;
    });
  };
  q.parallel_for_work_group(grid{groups, fixed<size>}, blur, q.upload(std::vector(groups * size + taps, 1.)), smooth,
                            local_memory<double[size + taps]>());
  return all_equal(q.download(smooth), double{taps});
}

double peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, bool (*)(const queue&, std::size_t)> kernels{
      {"locks", locks}, {"buckets", buckets}, {"tree_sum", tree_sum}, {"matmul", matmul}, {"stencil", stencil}};
  const std::size_t scale = argc == 3 ? std::strtoul(argv[2], nullptr, 10) : 0;
  if (scale == 0 || !kernels.contains(argv[1])) {
    std::fputs("usage: heddle-check-cost locks|buckets|tree_sum|matmul|stencil SCALE\n", stderr);
    return 2;
  }
  const queue q;
  const std::clock_t start = std::clock();
  const bool is_right = kernels.at(argv[1])(q, scale);
  std::printf("%s %zu: %.3f s, %.0f MiB%s\n", argv[1], scale,
              static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, peak_mebibytes(), is_right ? "" : ", WRONG");
  return is_right ? 0 : 1;
}
