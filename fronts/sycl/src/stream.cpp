// A stream's log, and its replay on the host.
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <map>
#include <sstream>

#include "runtime.hpp"

namespace sycl {
namespace detail {

/// Each entry is a header and its bytes.
struct stream_log {
  struct header {
    std::size_t writer, bytes;
    stream_entry kind;
  };

  std::size_t total_bytes;  ///< of text
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  char* data = nullptr;
  std::size_t size = 0, capacity = 0;
  bool overflowed = false;
};

// Kernels call it, so it uses no inline function of C++'s library: the linker might pick a checked file's copy.
void log_entry(stream_log& log, std::size_t writer, stream_entry kind, const void* data, std::size_t bytes) noexcept {
  constexpr std::size_t most_log_per_character = 256;
  const stream_log::header header{writer, bytes, kind};
  pthread_mutex_lock(&log.mutex);
  const std::size_t end = log.size + sizeof header + bytes;
  if (end > log.capacity && !log.overflowed) {
    void* const larger =
        log.size / most_log_per_character > log.total_bytes ? nullptr : std::realloc(log.data, 2 * end);
    log.overflowed = larger == nullptr;
    if (larger != nullptr) log.data = static_cast<char*>(larger), log.capacity = 2 * end;
  }
  if (!log.overflowed) {
    std::memcpy(log.data + log.size, &header, sizeof header);
    std::memcpy(log.data + log.size + sizeof header, data, bytes);
    log.size = end;
  }
  pthread_mutex_unlock(&log.mutex);
}

namespace {

template <class T>
T read_as(const char* data) {
  T value;
  std::memcpy(static_cast<void*>(&value), data, sizeof value);
  return value;
}

/// Says whether it flushes.
bool apply(std::ostream& out, stream_manipulator manipulator) {
  switch (manipulator) {
    case stream_manipulator::flush: return true;
    case stream_manipulator::endl: out << '\n'; return true;
    case stream_manipulator::dec: out << std::dec; break;
    case stream_manipulator::hex: out << std::hex; break;
    case stream_manipulator::oct: out << std::oct; break;
    case stream_manipulator::noshowbase: out << std::noshowbase; break;
    case stream_manipulator::showbase: out << std::showbase; break;
    case stream_manipulator::noshowpos: out << std::noshowpos; break;
    case stream_manipulator::showpos: out << std::showpos; break;
    case stream_manipulator::fixed: out << std::fixed; break;
    case stream_manipulator::scientific: out << std::scientific; break;
    case stream_manipulator::hexfloat: out << std::hexfloat; break;
    case stream_manipulator::defaultfloat: out << std::defaultfloat; break;
  }
  return false;
}

bool replay(std::ostream& out, const stream_log::header& entry, const char* data) {
  switch (entry.kind) {
    case stream_entry::text: out << std::string_view{data, entry.bytes}; break;
    case stream_entry::integer: out << read_as<long long>(data); break;
    case stream_entry::unsigned_integer: out << read_as<unsigned long long>(data); break;
    case stream_entry::real: out << read_as<double>(data); break;
    case stream_entry::pointer: out << read_as<const void*>(data); break;
    case stream_entry::precision: out << std::setprecision(read_as<int>(data)); break;
    case stream_entry::width: out << std::setw(read_as<int>(data)); break;
    case stream_entry::manipulator: return apply(out, static_cast<stream_manipulator>(read_as<int>(data)));
  }
  return false;
}

}  // namespace

void print_stream(stream_log& log) {
  std::map<std::size_t, std::ostringstream> items;
  std::string text;
  const auto flush_item = [&](std::ostringstream& item) {
    text += item.view();
    item.str({});
  };
  for (std::size_t at = 0; at < log.size;) {
    const auto entry = read_as<stream_log::header>(log.data + at);
    std::ostringstream& item = items[entry.writer];
    if (replay(item, entry, log.data + at + sizeof entry)) flush_item(item);
    at += sizeof entry + entry.bytes;
  }
  for (auto& [writer, item] : items) flush_item(item);

  std::fwrite(text.data(), 1, std::min(text.size(), log.total_bytes), stdout);
  std::fflush(stdout);
  if (log.overflowed || text.size() > log.total_bytes) {
    std::fprintf(stderr, "heddle: a sycl::stream's output was cut at its size, %zu bytes\n", log.total_bytes);
  }
  log.size = 0;  // a graph runs its kernel again
  log.overflowed = false;
}

}  // namespace detail

stream::stream(std::size_t total_bytes, std::size_t item_bytes, handler& cgh, const property_list& properties)
    : with_properties{properties},
      log_{new detail::stream_log{total_bytes}},
      total_bytes_{total_bytes},
      item_bytes_{item_bytes} {
  detail::inside::of(cgh).command->streams.emplace_back(log_, [](detail::stream_log* log) {
    std::free(log->data);
    delete log;
  });
}

}  // namespace sycl
