#include "host/trace_file.hpp"

#include <stdio_ext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <heddle/host/error.hpp>
#include <utility>
#include <vector>

#include "host/json.hpp"

namespace heddle::detail::profile {
namespace {

/// By way of an integer, as a locale may have another decimal point.
std::string microseconds(double seconds) {
  const long long nanoseconds = std::llround(std::max(seconds, 0.) * 1e9);
  return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

}  // namespace

trace_file::trace_file(std::string path) : path_{std::move(path)}, process_{getpid()} {
  if (const std::size_t at = path_.find("%p"); at != std::string::npos) path_.replace(at, 2, std::to_string(process_));
  file_ = std::fopen(path_.c_str(), "we");
  if (file_ == nullptr) {
    throw error{errc::invalid_argument, "HEDDLE_PROFILE: cannot write \"" + path_ + "\": " + std::strerror(errno)};
  }
  std::fprintf(file_, R"({"traceEvents":[{"ph":"M","name":"process_name","pid":%d,"args":{"name":"heddle"}})",
               process_);
}

void trace_file::add_event(std::uint64_t track, const std::string& fields) {
  if (file_ == nullptr) return;
  std::fprintf(file_, ",\n{%s,\"pid\":%d,\"tid\":%s}", fields.c_str(), process_, std::to_string(track).c_str());
}

void trace_file::add_track(std::uint64_t track, const std::string& name) {
  add_event(track, R"("ph":"M","name":"thread_name","args":{"name":)" + json_string(name) + '}');
}

void trace_file::add_span(std::uint64_t track, const std::string& name, double start, double seconds) {
  add_event(track, R"("ph":"X","name":)" + json_string(name) + ",\"ts\":" + microseconds(start) +
                       ",\"dur\":" + microseconds(seconds));
  total& sum = totals_[name];
  ++sum.calls;
  sum.seconds += seconds;
}

void trace_file::close() {
  if (getpid() != process_) return __fpurge(file_);  // a forked child must not write out its copy of the buffer
  std::fputs("\n]}\n", file_);
  const bool failed_earlier = std::ferror(file_) != 0;
  const bool failed = std::fclose(std::exchange(file_, nullptr)) != 0 || failed_earlier;
  print_totals();
  std::fprintf(stderr, failed ? "heddle: the trace could not all be written to %s\n" : "heddle: the trace is in %s\n",
               path_.c_str());
}

void trace_file::print_totals() const {
  std::vector<std::pair<std::string, total>> rows{totals_.begin(), totals_.end()};
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
  double all = 0;
  for (const auto& row : rows) all += row.second.seconds;
  std::fprintf(stderr, "%12s %6s %10s %12s  %s\n", "total ms", "share", "calls", "mean us", "name");
  for (const auto& [name, sum] : rows) {
    std::fprintf(stderr, "%12.3f %5.1f%% %10s %12.2f  %s\n", sum.seconds * 1e3, all > 0 ? 100 * sum.seconds / all : 0.,
                 std::to_string(sum.calls).c_str(), sum.seconds * 1e6 / static_cast<double>(sum.calls),
                 escaped(name, "").c_str());
  }
}

}  // namespace heddle::detail::profile
