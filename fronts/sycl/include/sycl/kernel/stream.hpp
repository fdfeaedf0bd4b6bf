// Output from kernels. An item only logs its values; the host formats them once the kernel has ended.
#pragma once

#include <cstring>
#include <sycl/host/handler.hpp>
#include <sycl/kernel/nd_item.hpp>

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

// clang-format off
inline constexpr auto flush = stream_manipulator::flush, endl = stream_manipulator::endl,
    dec = stream_manipulator::dec, hex = stream_manipulator::hex, oct = stream_manipulator::oct,
    noshowbase = stream_manipulator::noshowbase, showbase = stream_manipulator::showbase,
    noshowpos = stream_manipulator::noshowpos, showpos = stream_manipulator::showpos,
    fixed = stream_manipulator::fixed, scientific = stream_manipulator::scientific,
    hexfloat = stream_manipulator::hexfloat, defaultfloat = stream_manipulator::defaultfloat;
// clang-format on

namespace detail {

enum class stream_entry : std::uint8_t {
  text,
  integer,
  unsigned_integer,
  real,
  pointer,
  manipulator,
  precision,
  width
};

struct stream_setting {
  stream_entry kind;
  int value;
};

/// Appends an entry of the item `writer`.
void log_entry(stream_log& log, std::size_t writer, stream_entry kind, const void* data, std::size_t bytes) noexcept;

}  // namespace detail

constexpr detail::stream_setting setprecision(int digits) { return {detail::stream_entry::precision, digits}; }
constexpr detail::stream_setting setw(int width) { return {detail::stream_entry::width, width}; }

class stream : public detail::with_properties {
public:
  stream(std::size_t total_bytes, std::size_t item_bytes, handler& cgh, const property_list& properties = {});
  /// Not trivial, by which a launch knows that its kernel may hold one.
  stream(const stream& other) noexcept  // NOLINT(modernize-use-equals-default)
      : with_properties{other}, log_{other.log_}, total_bytes_{other.total_bytes_}, item_bytes_{other.item_bytes_} {}
  stream& operator=(const stream&) = default;
  ~stream() = default;

  std::size_t size() const noexcept { return total_bytes_; }
  std::size_t get_size() const { return total_bytes_; }
  std::size_t get_work_item_buffer_size() const { return item_bytes_; }
  std::size_t get_max_statement_size() const { return item_bytes_; }

  friend bool operator==(const stream& a, const stream& b) { return a.log_ == b.log_; }

  template <class T>
  friend const stream& operator<<(const stream& out, const T& x) {
    out.put(x);
    return out;
  }

private:
  friend std::hash<stream>;
  using entry = detail::stream_entry;

  void log(entry kind, const void* data, std::size_t bytes) const {
    detail::log_entry(*log_, detail::running_item().writer, kind, data, bytes);
  }
  template <class T>
  void log(entry kind, T value) const {
    log(kind, &value, sizeof value);
  }

  template <class T>
  void put(const T& x) const {
    if constexpr (std::is_convertible_v<T, const char*>) log(entry::text, x, std::strlen(x));
    else if constexpr (std::same_as<T, char>) log(entry::text, x);
    else if constexpr (std::signed_integral<T>) log<long long>(entry::integer, x);
    else if constexpr (std::unsigned_integral<T>) log<unsigned long long>(entry::unsigned_integer, x);
    else if constexpr (detail::floating<T>) log<double>(entry::real, x);
    else if constexpr (std::same_as<T, stream_manipulator>) log(entry::manipulator, static_cast<int>(x));
    else if constexpr (std::same_as<T, detail::stream_setting>) log(x.kind, x.value);
    else if constexpr (std::is_convertible_v<T, const void*>) log<const void*>(entry::pointer, x);
    else if constexpr (detail::vector<T>) put_list("", x, static_cast<int>(T::size()), "");
    else if constexpr (detail::index_tuple<T>) put_list("{", x, T::dimensions, "}");
    else if constexpr (std::is_enum_v<T>) put(+x);
    else put_position(x);
  }

  template <class T>
  void put_list(const char* open, const T& x, int count, const char* close) const {
    for (int i = 0; i < count; ++i) *this << (i == 0 ? open : ", ") << x[i];
    put(close);
  }

  template <int N, bool WithOffset>
  void put_position(const item<N, WithOffset>& x) const {
    *this << "item(range: " << x.get_range() << ", id: " << x.get_id() << ")";
  }
  template <int N>
  void put_position(const nd_range<N>& x) const {
    *this << "nd_range(global_range: " << x.get_global_range() << ", local_range: " << x.get_local_range()
          << ", offset: " << x.get_offset() << ")";
  }
  template <int N>
  void put_position(const nd_item<N>& x) const {
    *this << "nd_item(global_id: " << x.get_global_id() << ", local_id: " << x.get_local_id() << ")";
  }
  template <int N>
  void put_position(const group<N>& x) const {
    *this << "group(id: " << x.get_group_id() << ", global_range: " << x.get_global_range()
          << ", local_range: " << x.get_local_range() << ", group_range: " << x.get_group_range() << ")";
  }
  template <int N>
  void put_position(const h_item<N>& x) const {
    *this << "h_item(\n  global " << x.get_global() << "\n  logical local " << x.get_logical_local()
          << "\n  physical local " << x.get_physical_local() << "\n)";
  }

  detail::stream_log* log_;
  std::size_t total_bytes_, item_bytes_;
};

}  // namespace sycl

template <>
struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream& out) const { return std::hash<const void*>{}(out.log_); }
};
