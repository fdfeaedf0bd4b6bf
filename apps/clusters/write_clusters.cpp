#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "csv.hpp"

namespace clusters {
namespace {

/// False, with the cause in errno, if anything was not written.
bool print(std::FILE* file, std::span<const cell> cells, std::span<const cluster> clusters) {
  std::fputs("geometry_id,num_cells,value,channel0,channel1\n", file);
  for (const cluster& c : clusters) {
    // Adding 0 turns the -0 of a negative sum into 0.
    std::fprintf(file, "%" PRIu64 ",%" PRIu32 ",%.10g,%.4f,%.4f\n", cells[c.first_cell].module, c.num_cells, c.value,
                 c.channel0 + 0., c.channel1 + 0.);
  }
  return std::fflush(file) == 0 && !std::ferror(file);
}

}  // namespace

void write_clusters(const std::string& path, std::span<const cell> cells, std::span<const cluster> clusters) {
  namespace fs = std::filesystem;
  const auto failure = [&](int cause) {
    return std::system_error{cause, std::generic_category(),
                             (path.empty() ? "standard output" : path) + ": cannot write"};
  };
  if (path.empty()) {
    if (!print(stdout, cells, clusters)) throw failure(errno);
    return;
  }

  // A file gets its name only when it is whole. A pipe or a device cannot be replaced, and is written to directly.
  const bool is_direct = fs::exists(path) && !fs::is_regular_file(path);
  const std::string target = is_direct ? path : fs::weakly_canonical(path).string();
  const std::string draft = is_direct ? path : target + ".part" + std::to_string(std::random_device{}());
  std::FILE* const file = std::fopen(draft.c_str(), is_direct ? "w" : "wx");
  if (file == nullptr) throw failure(errno);
  const bool printed = print(file, cells, clusters);
  if (std::fclose(file) == 0 && printed && (is_direct || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const int cause = errno;
  if (!is_direct) std::remove(draft.c_str());
  throw failure(cause);
}

}  // namespace clusters
