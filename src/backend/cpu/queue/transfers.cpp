#include "backend/cpu/queue/transfers.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <heddle/backend/cpu/task.hpp>

namespace heddle::detail::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Calls `f(plane, row, offset, bytes)` for pieces of rows that together cover a block.
template <class F>
class block_task final : public parallel_task {
public:
  block_task(const char* name, const block_size& size, F f)
      : parallel_task{{name, run_units, ceil_div(size.bytes(), unit_bytes)}}, size_{size}, f_{std::move(f)} {}

private:
  static constexpr std::size_t unit_bytes = std::size_t{64} << 10;

  static void run_units(const parallel_task* task, std::size_t first, std::size_t last, std::byte*) {
    const auto& self = static_cast<const block_task&>(*task);
    const block_size& size = self.size_;
    const std::size_t end = std::min(last * unit_bytes, size.bytes());
    for (std::size_t at = first * unit_bytes; at < end;) {
      const std::size_t row = at / size.row_bytes;
      const std::size_t offset = at % size.row_bytes;
      const std::size_t bytes = std::min(size.row_bytes - offset, end - at);
      self.f_(row / size.rows, row % size.rows, offset, bytes);
      at += bytes;
    }
  }

  block_size size_;
  F f_;
};

template <class F>
std::unique_ptr<task> for_each_piece(const char* name, const block_size& size, F f) {
  return std::make_unique<block_task<F>>(name, size, std::move(f));
}

}  // namespace

std::unique_ptr<task> make_copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) {
  return for_each_piece("copy", size, [=](std::size_t plane, std::size_t row, std::size_t offset, std::size_t bytes) {
    std::memcpy(to.row(plane, row) + offset, from.row(plane, row) + offset, bytes);
  });
}

std::unique_ptr<task> make_fill(const pitched_memory& to, const block_size& size, const void* value,
                                std::size_t value_bytes) {
  // The value repeated, as a source that stays in the cache. A piece may start inside an element, hence one more.
  const std::size_t period = ceil_div(std::min<std::size_t>(size.row_bytes, 4096), value_bytes) * value_bytes;
  std::vector<std::byte> pattern(period + value_bytes);
  std::memcpy(pattern.data(), value, value_bytes);
  for (std::size_t done = value_bytes; done < pattern.size(); done *= 2) {
    std::memcpy(&pattern[done], pattern.data(), std::min(done, pattern.size() - done));
  }
  return for_each_piece(
      "fill", size,
      [=, pattern = std::move(pattern)](std::size_t plane, std::size_t row, std::size_t offset, std::size_t bytes) {
        for (std::size_t done = 0; done < bytes; done += period) {
          std::memcpy(to.row(plane, row) + offset + done, &pattern[offset % value_bytes],
                      std::min(period, bytes - done));
        }
      });
}

std::span<std::byte> advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes >= 2 * huge_page) {
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
    const std::span whole_pages{static_cast<std::byte*>(data) + lead, (bytes - lead) / huge_page * huge_page};
    madvise(whole_pages.data(), whole_pages.size(), MADV_HUGEPAGE);
    return whole_pages;
  }
#endif
  return {};
}

}  // namespace heddle::detail::cpu

const void* heddle::detail::map_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE  // both calls are advice, which an older kernel refuses
  using cpu::huge_page;
  if (bytes < 4 * huge_page || inside_task()) return nullptr;
  const std::span pages = cpu::advise_huge_pages(data, bytes);
  const block_size whole_pages{pages.size(), 1, 1};
  const auto populate = [first = pages.data()](std::size_t, std::size_t, std::size_t offset, std::size_t length) {
    const std::size_t begin = ceil_div(offset, huge_page), end = ceil_div(offset + length, huge_page);
    madvise(first + begin * huge_page, (end - begin) * huge_page, MADV_POPULATE_WRITE);
  };
  cpu_device().make_queue()->submit(cpu::for_each_piece("map pages", whole_pages, populate));  // it waits as it goes
  return data;
#else
  return nullptr;
#endif
}
