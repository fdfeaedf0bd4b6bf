// heddle-clusters: pixel clustering, the first step of particle tracking.
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "csv.hpp"
#include "finder.hpp"
#include "reference.hpp"
#include "sorter.hpp"

namespace {

using namespace clusters;

constexpr const char* usage = "usage: heddle-clusters [CELLS.csv] [-o OUT.csv] [--device D]\n";
constexpr const char* help = R"(
Joins the cells of a module whose channels both differ by at most 1, and gives each cluster's value and centre.

  CELLS.csv    has a header with these columns, and up to 2^31 - 1 rows in any order:
                 geometry_id (or module_id)   an integer from 0 to 2^64 - 1
                 channel0, channel1           integers from 0 to 2^31 - 1
                 value                        a number from -1e100 to 1e100
               Without it, a generated event is clustered and verified against a serial flood fill.
  -o OUT.csv   gets geometry_id,num_cells,value,channel0,channel1; the default is standard output
  --device D   cpu, cuda, cuda:1, ...; the default is HEDDLE_DEVICE, or the best that heddle-info lists
)";

struct usage_error : std::runtime_error {
  using runtime_error::runtime_error;
};

struct options {
  std::string input, output, device;
  bool wants_help = false;
};

options parse(std::span<char*> words) {
  options o;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string word = words[i];
    if (word == "-h" || word == "--help") {
      o.wants_help = true;
    } else if (word == "-o" || word == "--device") {
      if (i + 1 == words.size() || *words[i + 1] == 0) throw usage_error{word + " needs a value"};
      (word == "-o" ? o.output : o.device) = words[++i];
    } else if (word.empty() || word.starts_with('-') || !o.input.empty()) {
      throw usage_error{"unexpected argument \"" + word + '"'};
    } else {
      o.input = word;
    }
  }
  if (std::error_code absent; std::filesystem::equivalent(o.input, o.output, absent)) {
    throw usage_error{o.output + " is both the input and the output"};
  }
  return o;
}

class stopwatch {
public:
  /// Reports the time since the last call.
  void lap(const char* stage) {
    std::fprintf(stderr, "%-9s %9.3f ms\n", stage,
                 std::chrono::duration<double, std::milli>{clock::now() - start_}.count());
    start_ = clock::now();
  }

private:
  using clock = std::chrono::steady_clock;
  clock::time_point start_ = clock::now();
};

void run(const options& o) {
  const heddle::queue q{o.device.empty() ? heddle::device{} : heddle::device::find(o.device)};
  std::fprintf(stderr, "device    %s (%s)\n", q.get_device().info().id.c_str(), q.get_device().info().name.c_str());
  const bool is_demo = o.input.empty();
  stopwatch watch;

  const auto warn = [&](const char* text) {
    std::fprintf(stderr, "heddle-clusters: warning: %s: %s\n", o.input.c_str(), text);
  };
  std::vector<cell> cells = is_demo ? generate_event(15'000, 1) : read_cells(o.input, warn);
  if (is_demo) {
    for (const cell& c : generate_spiral(0, 100'000)) cells.push_back(c);
  }
  watch.lap(is_demo ? "generate" : "read");

  heddle::buffer<cell> on_device = q.upload(cells);
  watch.lap("upload");

  on_device = sort_and_merge(q, std::move(on_device));
  q.wait();
  watch.lap("sort");

  finder kernels{q, on_device.size()};
  kernels.run(on_device);
  q.wait();
  watch.lap("cluster");

  const std::vector<cluster> found = kernels.download();
  cells = q.download(on_device);
  watch.lap("download");

  if (is_demo) {
    require_same(found, flood_fill(cells));
    watch.lap("verify");
  }
  if (!is_demo || !o.output.empty()) {
    write_clusters(o.output, cells, found);
    watch.lap("write");
  }
  std::fprintf(is_demo ? stdout : stderr, "%zu cells in %zu clusters%s\n", cells.size(), found.size(),
               is_demo ? ", verified against a serial flood fill" : "");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const options o = parse({argv, argv + argc});
    if (o.wants_help) std::printf("%s%s", usage, help);
    else run(o);
    return 0;
  } catch (const usage_error& e) {
    std::fprintf(stderr, "heddle-clusters: %s\n%s", e.what(), usage);
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("heddle-clusters: the event does not fit in memory\n", stderr);
  } catch (const std::exception& e) {
    std::fprintf(stderr, "heddle-clusters: %s\n", e.what());
  }
  return 1;
}
