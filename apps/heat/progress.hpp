// Progress on standard error: a bar on a terminal, and elsewhere, as under mpirun or in a log, a line for each tenth.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

namespace heat {

class progress {
public:
  explicit progress(std::uint64_t steps) : steps_{steps} {}

  void show(std::uint64_t done) {
    const int percent = 100 * done / steps_;
    if (percent / grain_ == shown_ / grain_) return;
    shown_ = percent;
    const std::string bar = "\r[" + std::string(percent / 2, '#').append(50 - percent / 2, ' ') + "] ";
    std::fprintf(stderr, "%s%3d%%  %.1f s, %.1f s left%s", is_terminal_ ? bar.c_str() : "", percent, seconds(),
                 seconds() * (steps_ - done) / done, is_terminal_ && done < steps_ ? "    " : "\n");
  }

private:
  using clock = std::chrono::steady_clock;

  double seconds() const { return std::chrono::duration<double>{clock::now() - start_}.count(); }

  std::uint64_t steps_;
  clock::time_point start_ = clock::now();
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  int grain_ = is_terminal_ ? 1 : 10, shown_ = 0;
};

}  // namespace heat
