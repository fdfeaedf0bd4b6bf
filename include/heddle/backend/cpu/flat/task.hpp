// The flat form on a CPU: a vector loop along each row.
#pragma once

#include <heddle/backend/cpu/task.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/backend/cpu/widened/loop.hpp>

namespace heddle::detail::cpu {

template <int N, class Body>
struct flat_task final : parallel_task {
  flat_task(const launch_info& info, const range<N>& items, const Body& kernel)
      : parallel_task{{info.signature, entry_of<flat_task>(), items.size()}}, extents{items}, body{kernel} {}

  template <isa>
  HEDDLE_DETAIL_FN static void execute(const parallel_task* task, std::size_t first, std::size_t last, std::byte*) {
    const auto& self = static_cast<const flat_task&>(*task);
    Body body = self.body;
    range<N> extents = self.extents;
    for (id<N> start = delinearize(first, extents); first < last; advance(start, extents)) {
      const std::size_t end = lesser(extents[N - 1], start[N - 1] + (last - first));
      vector_loop(self.run_widened(start, end), end, [&](std::size_t column) {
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
  HEDDLE_DETAIL_FN std::size_t run_widened(const id<N>& start, [[maybe_unused]] std::size_t end) const {
#ifdef HEDDLE_DETAIL_WIDENS
    using loop = widened_loop<1, piece>;
    if (const std::uint32_t multiple = loop::row_multiple()) {
      piece next{body, start};
      for (std::size_t& column = next.start[N - 1]; end - column >= multiple;) {
        const std::size_t count = lesser<std::size_t>((end - column) / multiple * multiple, loop::capacity);
        loop::run(count, next);
        column += count;
      }
      return next.start[N - 1];
    }
#endif
    return start[N - 1];
  }

  /// The items of a row from `start` on.
  struct piece {
    Body body;
    id<N> start;

    void operator()(const id<1>& offset) const {
      id<N> position = start;
      position[N - 1] += offset[0];
      body(position);
    }
  };
};

}  // namespace heddle::detail::cpu
