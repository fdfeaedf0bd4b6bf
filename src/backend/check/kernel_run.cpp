#include "backend/check/kernel_run.hpp"

#include <numeric>

#include "backend/check/settings.hpp"

namespace heddle::detail::check {

kernel_run::kernel_run(const kernel& launch, operation& op)
    : cpu::item_group_state{run_slots, 0, 0, launch.work.width},
      kernel_{launch},
      op_{op},
      monitor_{op, launch.work.width} {
  op.grid = launch.work.grid;
  op.group_size = launch.work.shape;
  group_order& order = op.groups;
  order.count = ceil_div<std::size_t>(launch.work.items, launch.work.group_size);
  if (const auto seed = settings::get().seed) {
    auto& random = shuffler_.emplace(*seed);
    order.first = random() % order.count;
    order.step = random() % order.count;
    while (std::gcd(order.step, order.count) != 1) ++order.step;
  }
}

void kernel_run::run() {
  static auto* const worker = new cpu::worker;
  const auto run_all = [](void* self, std::byte*) { static_cast<kernel_run*>(self)->run_groups(); };
  const std::atomic<bool> given_up{false};
  current = this;
  const cpu::worker::job job{run_all, this, cpu_stack_size(), &given_up, op_.name};
  const auto failure = kernel_.work.is_cooperative ? run_in_phases(*worker, job) : worker->run(job);
  running = nullptr;  // a stack overflow unwinds nothing
  pause();
  monitor_.finish();

  if (!failure || stopped_) {
    for (const auto& [site, found] : host_accesses_) monitor_.report(found);
  } else if (failure->code == errc::divergence) {
    report_stuck_items();
    stopped_ = true;
  } else if (const auto faults = op_.faults.lock()) {
    faults->add(failure->in_kernel(op_.name));
  }
  if (stopped_ && !monitor_.has_reported()) count_silent_stop();
  for (const auto& [offset, memory] : local_arguments_) arena::get().release(*memory);
}

void kernel_run::run_groups() {
  for (std::size_t turn = 0; turn < op_.groups.count; ++turn) run_group(op_.groups[turn]);
}

void kernel_run::run_group(std::size_t group) {
  start_group(group);
  for (std::uint32_t slot = 0; slot < size && fibers == nullptr; ++slot) run_slot(*this, slot);
  if (fibers != nullptr) cpu::finish_group(*this);
}

void kernel_run::start_group(std::size_t group) {
  const kernel::plan& work = kernel_.work;
  linear_id = group;
  size = static_cast<std::uint32_t>(std::min<std::size_t>(work.group_size, work.items - group * work.group_size));
  fibers = nullptr;
  monitor_.order.start_group(size);
  unwritten_.start_group();
  copies_.clear();
  for (const auto& [offset, memory] : local_arguments_) arena::clear(*memory);

  // The scheduler starts slots in order, and takes each `width` of them for a sub-group.
  item_in_slot_.resize(size);
  std::iota(item_in_slot_.begin(), item_in_slot_.end(), 0);
  if (shuffler_) {
    const auto sub_group = [&](std::uint64_t index) { return item_in_slot_.data() + index * width; };
    for (std::uint32_t n = size / width; n > 1; --n) {
      const std::uint64_t other = (*shuffler_)() % n;
      if (other != n - 1) std::swap_ranges(sub_group(n - 1), sub_group(n), sub_group(other));
    }
    for (std::uint32_t slot = 0; slot < size; ++slot) {
      std::swap(item_in_slot_[slot], item_in_slot_[slot - (*shuffler_)() % (slot % width + 1)]);
    }
  }
  items_.resize(size);
  for (std::uint32_t slot = 0; slot < size; ++slot) {
    item_state& item = items_[item_in_slot_[slot]];
    item.id = item_in_slot_[slot];
    item.slot = slot;
    item.copies = 0;
  }
}

void kernel_run::run_slot(cpu::item_group_state& self, std::uint32_t slot) {
  auto& run = static_cast<kernel_run&>(self);
  item_state& item = run.items_[run.item_in_slot_[slot]];
  item.frames = item.loop_frames = address_of(__builtin_frame_address(0));
  run.resume(item);
  {
    const running_as kernel_code{&run};
    run.kernel_.run_item(run.linear_id, item.id);
  }
  run.pause();
}

void kernel_run::run_slots(const cpu::assignment& next) {
  while (cpu::item_group_state* const group = next.group) {
    run_slot(*group, next.item);
    cpu::end_item(*group);
  }
}

/// The compiler takes hooks not to throw, so the kernel's frames are dropped and not unwound.
void kernel_run::stop() {
  stopped_ = true;
  cpu::worker::contain([] { throw cpu::kernel_failure{errc::kernel_fault, "stopped by the checker"}; });
  __builtin_unreachable();
}

}  // namespace heddle::detail::check
