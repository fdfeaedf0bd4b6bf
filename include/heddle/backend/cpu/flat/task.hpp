// The flat form on a CPU: a vector loop along each row.
#pragma once

#include <heddle/backend/cpu/task.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>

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
      vector_loop(start[N - 1], end, [&](std::size_t column) {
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
};

}  // namespace heddle::detail::cpu
