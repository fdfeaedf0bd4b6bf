// heddle-clusters-bench [CELLS.csv...]: the kernels on every device against a serial union-find on the same sorted
// cells.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

#include "csv.hpp"
#include "finder.hpp"
#include "reference.hpp"
#include "serial_forest.hpp"

namespace {

using namespace clusters;
using u32 = std::uint32_t;

/// The two-pass labelling of sparse images, module by module so that it stays in cache. Nothing is allocated during a
/// run.
class serial_union_find {
public:
  explicit serial_union_find(std::size_t capacity) : parents_(capacity), clusters_(capacity) {}

  std::span<const cluster> run(std::span<const cell> cells) {
    u32 count = 0;
    for (u32 start = 0; start < cells.size();) {
      const u32 size = link_module(cells.subspan(start), 0, parents_.data());
      count += measure(cells.subspan(start, size), start, &clusters_[count]);
      start += size;
    }
    return {clusters_.data(), count};
  }

private:
  u32 measure(std::span<const cell> cells, u32 start, cluster* found) {
    u32 count = 0;
    bool may_cancel = false;
    for (u32 i = 0; i < cells.size(); ++i) {
      // Earlier cells hold their labels by now. Each cell prepares a new cluster, which only a root keeps: no branch.
      const cell own = cells[i];
      const u32 parent = std::exchange(parents_[i], count);
      found[count] = {start + i, 0, 0, 0, 0};
      count += parent == i;
      cluster& c = found[parents_[i] = parents_[parent]];
      c.num_cells += 1;
      c.value += own.value;
      c.channel0 += own.value * own.channel0();
      c.channel1 += own.value * own.channel1();
      may_cancel |= own.value <= 0;
    }
    for (cluster& c : std::span{found, count}) {
      c.channel0 /= c.value;
      c.channel1 /= c.value;
    }
    if (may_cancel) {  // detectors give positive values, so this need not be fast
      std::ranges::transform(flood_fill(cells), found, [&](cluster c) {
        c.first_cell += start;
        return c;
      });
    }
    return count;
  }

  std::vector<u32> parents_;
  std::vector<cluster> clusters_;
};

template <class F>
double median_ms(const F& f) {
  std::vector<double> times(31);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    f();
    time = std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void compare(const char* name, std::vector<cell> cells) {
  sort_and_merge(cells);
  serial_union_find serial{cells.size()};
  std::span<const cluster> expected;
  const double serial_ms = median_ms([&] { expected = serial.run(cells); });
  std::printf("%s: %zu cells, %zu clusters\n  %-8s %9.3f ms\n", name, cells.size(), expected.size(), "serial",
              serial_ms);

  for (const heddle::device& device : heddle::devices()) {
    const heddle::queue q{device};
    const heddle::buffer<cell> on_device = q.upload(cells);
    finder kernels{q, cells.size()};
    const double ms = median_ms([&] {
      kernels.run(on_device);
      q.wait();
    });
    require_same(kernels.download(), expected);
    std::printf("  %-8s %9.3f ms  %7.3f of serial  %.2f bytes a cell  (%s, %u units)\n", device.info().id.c_str(), ms,
                ms / serial_ms, sizeof(cell) + static_cast<double>(kernels.device_bytes()) / cells.size(),
                device.info().name.c_str(), device.info().compute_units);
  }
}

std::vector<cell> full_module(u32 side) {
  std::vector<cell> cells(std::size_t{side} * side);
  for (u32 i = 0; i < cells.size(); ++i) cells[i] = cell::at(0, i % side, i / side, 1);
  return cells;
}

/// Two long columns that join only at their far ends.
std::vector<cell> hairpin(u32 length) {
  std::vector<cell> cells{cell::at(0, 1, length, 1)};
  for (u32 i = 0; i < 2 * length; ++i) cells.push_back(cell::at(0, i % 2 * 2, i / 2, 1));
  return cells;
}

}  // namespace

int main(int argc, char** argv) try {
  for (int i = 1; i < argc; ++i) compare(argv[i], read_cells(argv[i]));
  if (argc > 1) return 0;
  compare("generated event", generate_event(15'000, 1));
  compare("spiral", generate_spiral(0, 100'000));
  compare("spiral", generate_spiral(0, 400'000));
  compare("hairpin", hairpin(200'000));
  compare("full module", full_module(316));
  compare("full module", full_module(632));
} catch (const std::exception& e) {
  std::fprintf(stderr, "heddle-clusters-bench: %s\n", e.what());
  return 1;
}
