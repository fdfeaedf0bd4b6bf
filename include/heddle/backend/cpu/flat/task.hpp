// The flat form on a CPU: a vector loop along each row.
#pragma once

#include <heddle/backend/cpu/task.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/backend/cpu/widened/kernel.hpp>

namespace heddle::detail::cpu {

template <int N, class Body>
struct flat_task final : parallel_task {
  flat_task(const launch_info& info, const range<N>& items, const Body& kernel)
      : parallel_task{{info.signature, entry_of<flat_task>(), items.size()}}, extents{items}, body{kernel} {}

  template <isa Isa>
  HEDDLE_DETAIL_FN static void execute(const parallel_task* task, std::size_t first, std::size_t last, std::byte*) {
    const auto& self = static_cast<const flat_task&>(*task);
    Body body = self.body;
    range<N> extents = self.extents;
    for (id<N> start = delinearize(first, extents); first < last; advance(start, extents)) {
      const std::size_t end = lesser(extents[N - 1], start[N - 1] + (last - first));
      vector_loop(self.template run_widened<Isa>(start, end), end, [&](std::size_t column) {
        id<N> position = start;
        position[N - 1] = column;
        body(position);
      });
      first += end - start[N - 1];
      start[N - 1] = end - 1;
    }
  }

  range<N> extents;
  Body body;

private:
  /// Runs whole vectors of a row, if the plug-in beats the compiler's own vectoriser. Gives the first column left.
  template <isa Isa>
  HEDDLE_DETAIL_FN std::size_t run_widened(id<N> start, [[maybe_unused]] std::size_t end) const {
#ifdef HEDDLE_DETAIL_WIDENS
    if constexpr (Isa >= least_widened_isa) {
      const auto* const kernel = reinterpret_cast<const void*>(&item);
      const std::uint32_t multiple = heddle_row_multiple(kernel, &description);
      while (multiple != 0 && end - start[N - 1] >= multiple) {
        const auto count = static_cast<std::uint32_t>(lesser<std::size_t>(end - start[N - 1], description.capacity));
        heddle_run_group(kernel, &description, row_lengths::whole_vectors, this, &start, nullptr, nullptr,
                         count - count % multiple, 1, 1);
        start[N - 1] += count - count % multiple;
      }
    }
#endif
    return start[N - 1];
  }

  static constexpr kernel_description description{0, 1 << 16, 0, 1, 1, vector_math_version};

  static void item(const flat_task& self, const id<N>& start, std::byte*, void*, std::uint32_t, std::uint32_t,
                   std::uint32_t, std::uint32_t x, std::uint32_t, std::uint32_t, std::uint32_t) {
    id<N> position = start;
    position[N - 1] += x;
    self.body(position);
  }
};

}  // namespace heddle::detail::cpu
