// heddle-heat: the heat equation on a plate whose rows are shared among MPI ranks.
#include <cinttypes>
#include <cmath>
#include <optional>

#include "options.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "ranks.hpp"
#include "slab.hpp"

namespace {

using namespace heat;

void print_shares(const ranks& world, const heddle::device& device, share own) {
  const std::string line = std::to_string(own.count) + " rows on " + device.info().id + " (" + device.info().name +
                           "), compute units: " + std::to_string(device.info().compute_units);
  for (int rank = 0; const std::string& each : world.gather(line))
    std::fprintf(stderr, "rank %d: %s\n", rank++, each.c_str());
}

void run(const ranks& world, const options& o) {
  const std::size_t rows = o.grid.rows, columns = o.grid.columns;
  const share own = world.share_of(rows);
  const heddle::device device = world.claim_device();

  std::vector<double> whole;  // on the root
  std::optional<slab> part;   // on the ranks that have rows
  world.together(1, [&] {
    if (world.is_root()) {
      require_writable(o.picture);
      if (!o.raw.empty()) require_writable(o.raw);
      whole.resize(rows * columns);
    }
    if (own.count == 0) return;
    part.emplace(device, o.grid.exact(0, own.first, own.count), columns,
                 [&](auto edges, auto beyond) { world.exchange(rows, edges, beyond); });
  });
  print_shares(world, device, own);

  const std::uint64_t steps = std::llround(o.time / o.grid.time_step());
  progress meter{steps};
  for (std::uint64_t done = 1; part && done <= steps; ++done) {
    part->step();
    if (world.is_root()) meter.show(done);
  }

  const double time = steps * o.grid.time_step();
  std::vector<double> field;
  double error = 0;
  world.together(1, [&] {
    if (part) field = part->download();
    const std::vector<double> exact = o.grid.exact(time, own.first, own.count);
    for (std::size_t i = 0; i < field.size(); ++i) error = std::max(error, std::abs(field[i] - exact[i]));
  });
  error = world.maximum(error);
  world.gather(field, rows, columns, whole);

  world.together(1, [&] {
    if (!world.is_root()) return;
    write_picture(o.picture, whole, columns);
    if (!o.raw.empty()) write_raw(o.raw, whole);
    std::printf("%s: time %.9g after %" PRIu64 " steps, hottest point %.4g, largest error %.3e\n", o.picture.c_str(),
                time, steps, std::ranges::max(whole), error);
  });
}

}  // namespace

int main(int argc, char** argv) {
  const ranks world{argc, argv};
  try {
    options o;
    world.together(2, [&] { o = parse({argv, argv + argc}); });
    if (!o.wants_help) run(world, o);
    else if (world.is_root()) std::fputs(help, stdout);
    return 0;
  } catch (const ranks::failure& f) {
    return f.status;
  } catch (const std::exception&) {
    world.abort();
  }
}
