// Turns a kernel into a task that the CPU's threads share out.
#pragma once

#include <heddle/backend/cpu/collectives.hpp>
#include <heddle/backend/cpu/lookahead.hpp>
#include <heddle/host/launch_info.hpp>

namespace heddle::detail::cpu {

/// Independent units of work: groups, or the items of a flat kernel.
class parallel_task : public task {
public:
  /// Runs the units in [first, last) with this thread's local memory.
  using entry = void (*)(const parallel_task* self, std::size_t first, std::size_t last, std::byte* local);

  struct plan {
    const char* signature;
    entry run_units;
    std::size_t units;
    std::uint32_t fibers = 0;  ///< the most that one thread may need
    std::size_t stack_bytes = cpu_stack_size();
  };

  explicit parallel_task(const plan& work) : task{work.signature}, plan_{work} {}
  void run() final;
  bool may_block() const final { return false; }

private:
  plan plan_;
};

void submit(const queue& q, std::unique_ptr<parallel_task> work);

template <class Job>
parallel_task::entry entry_of() {
  return best_entry<Job, const parallel_task*, std::size_t, std::size_t, std::byte*>();
}

/// `local`, as if freshly allocated. That holds while it is used through the result alone, and its old contents are
/// not. The compiler then knows that no other pointer reaches it, and checks for no overlap with it.
[[gnu::noinline, gnu::malloc, gnu::assume_aligned(64)]] inline std::byte* unaliased(std::byte* local) noexcept {
  asm volatile("" : "+r"(local) : : "memory");
  return local;
}

/// The same shape, from which the compiler can tell that ids do not wrap.
template <class Shape>
HEDDLE_DETAIL_FN Shape visibly_small(const Shape& shape) {
  auto extents = shape.extents();
  for_dimensions<Shape::dimensions>([&](int d) { extents[d] %= 2 * max_group_items; });
  return Shape{extents};
}

// Each `execute` starts by copying what it needs. No store of the kernel can alias a local, so it all stays in
// registers.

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

template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
struct group_task final : parallel_task {
  static constexpr int dimensions = Shape::dimensions;
  static constexpr bool looks_ahead = dimensions == 3;
  using fiber_team = team<fiber_backend<Width>, Shape>;

  group_task(const launch_info& info, const range<dimensions>& count, const Shape& size, const Body& kernel)
      : parallel_task{
            {info.signature, entry_of<group_task>(), count.size(), Form == kernel_form::item ? size.size() : 0}},
        groups{count},
        shape{size},
        body{kernel} {
    if constexpr (looks_ahead) {
      body.for_each_argument([&](const auto& argument) { ahead.consider(argument, count, size.extents()); });
    }
  }

  /// What a fiber needs to start one more item of a group.
  struct running_group : item_group_state {
    const group_task* task;
    id<dimensions> position;
    std::byte* local;

    template <isa>
    HEDDLE_DETAIL_FN static void execute(const assignment& next) {
      while (item_group_state* const state = next.group) {
        const auto& self = static_cast<const running_group&>(*state);
        const group_task& task = *self.task;
        task.body(fiber_team{{state}, task.shape, next.item}, self.position, task.groups,
                  local_id_of(task.shape, next.item), self.local);
        end_item(*state);
      }
    }
  };

  template <isa Isa>
  HEDDLE_DETAIL_FN static void execute(const parallel_task* task, std::size_t first, std::size_t last,
                                       std::byte* local) {
    if constexpr (Form == kernel_form::group) local = unaliased(local);
    const auto& self = static_cast<const group_task&>(*task);
    Body body = self.body;
    Shape shape = visibly_small(self.shape);
    range<dimensions> groups = self.groups;
    for (id<dimensions> group = delinearize(first, groups); first < last; ++first, advance(group, groups)) {
      if constexpr (dimensions == 1) group[0] = first % (SIZE_MAX / 4 / max_group_items + 1);  // global ids cannot wrap
      if constexpr (looks_ahead) self.ahead.prefetch(group);
      const auto run = [&](global_ids ids) HEDDLE_DETAIL_FLATTEN {
        if constexpr (Form == kernel_form::group) {
          loop_state state{.count = shape.size()};
          body(team<loop_backend<Width>, Shape>{{&state, ids}, shape}, group, groups, {}, local);
        } else {
          // A kernel that never waits never shows `state` to the runtime, and the tests of it compile to nothing.
          constexpr auto run_items = compiled_for<Isa>::template call<running_group, const assignment&>;
          running_group state{{run_items, first, shape.size(), Width}, &self, group, local};
          for_each_item(shape.extents(), ids, [&](const id<dimensions>& position, std::uint32_t item) {
            if (state.fibers == nullptr) body(fiber_team{{&state}, shape, item}, group, groups, position, local);
          });
          if (state.fibers != nullptr) finish_group(state);
        }
      };
      const std::size_t origin = group[dimensions - 1] * shape.extents()[dimensions - 1];
      if constexpr (dimensions == 1 && guards_are_slow<Isa>) {
        // A second copy of the kernel, without its guards, for the groups that pass them all.
        if (const std::size_t bound = body.least_bound(); origin + shape.size() <= bound) {
          run({origin, bound});
          continue;
        }
      }
      run({origin, SIZE_MAX});
    }
  }

  range<dimensions> groups;
  Shape shape;
  Body body;
  [[no_unique_address]] std::conditional_t<looks_ahead, lookahead, std::false_type> ahead;
};

struct launcher {
  static constexpr backend_kind kind = backend_kind::cpu;

  // A GPU compiler's device pass would only check and then drop this code, so it does not see it.

  template <int N, class Body>
  static void launch_flat([[maybe_unused]] const queue& q, [[maybe_unused]] const launch_info& info,
                          [[maybe_unused]] const range<N>& items, [[maybe_unused]] const Body& body) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    submit(q, std::make_unique<flat_task<N, Body>>(info, items, body));
#endif
  }

  template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
  static void launch([[maybe_unused]] const queue& q, [[maybe_unused]] const launch_info& info,
                     [[maybe_unused]] const range<Shape::dimensions>& groups, [[maybe_unused]] const Shape& shape,
                     [[maybe_unused]] const Body& body) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    submit(q, std::make_unique<group_task<Form, Width == 0 ? default_width : Width, Shape, Body>>(info, groups, shape,
                                                                                                  body));
#endif
  }
};

}  // namespace heddle::detail::cpu
