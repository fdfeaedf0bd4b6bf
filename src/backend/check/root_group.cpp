// Cooperative launches. Their groups take turns, each from one collective of the root group to the next. To the rules
// of order every turn is a new group, which comes after all the turns of earlier phases.
#include "backend/check/kernel_run.hpp"
#include "backend/check/vocabulary.hpp"
#include "backend/cpu/threads/cooperative.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {

/// Keeps a group's part of the run while others have their turns.
struct kernel_run::resident_group : cpu::resident_group {
  std::vector<item_state> items;
  std::vector<std::uint32_t> item_in_slot;
  std::vector<void*> records;
  std::vector<std::pair<std::size_t, block*>> local_arguments;
  std::vector<started_copy> copies;
  tick turn_ended = 0;

  const item_state& first_waiting() const { return *std::ranges::find_if(items, &item_state::is_waiting); }
};

void kernel_run::swap_state(resident_group& other) {
  items_.swap(other.items);
  item_in_slot_.swap(other.item_in_slot);
  records_.swap(other.records);
  local_arguments_.swap(other.local_arguments);
  copies_.swap(other.copies);
}

std::optional<cpu::kernel_failure> kernel_run::run_in_phases(cpu::worker& runner, cpu::worker::job job) {
  job.run = [](void* self, std::byte*) {
    auto& run = *static_cast<kernel_run*>(self);
    run.run_group(run.linear_id);
  };
  std::vector<resident_group> groups(op_.groups.count);
  const cpu::root_arrays values{groups.size()};
  std::optional<cpu::kernel_failure> failure;
  const auto run_phase = [&](std::uint64_t phase) {
    for (std::size_t turn = 0; turn < groups.size(); ++turn) {
      resident_group& group = groups[turn];
      group.values = values.of_phase(phase);
      linear_id = op_.groups[turn];
      swap_state(group);
      failure = runner.take_turn(job, group);
      if (failure) return false;  // with that group's state in place, for the report
      swap_state(group);
      group.turn_ended = timeline::get().now();
      if (!have_met(groups.front(), group)) return false;
    }
    return groups.front().waits_at != nullptr;
  };
  for (std::uint64_t phase = 0; run_phase(phase); ++phase) monitor_.order.root_barrier();

  running = nullptr;  // a kernel that was stopped has unwound nothing
  pause();
  runner.release_groups();
  for (const resident_group& group : groups) {
    for (const auto& [offset, memory] : group.local_arguments) arena::get().release(*memory);
  }
  return failure;
}

/// Reports two groups that have not ended their turns alike, and stops the kernel unless it may go on.
bool kernel_run::have_met(const resident_group& one, const resident_group& other) {
  if (one.waits_at == nullptr) return other.waits_at == nullptr || have_met(other, one);
  const item_state& waiting = one.first_waiting();
  const item_state* const its = other.waits_at != nullptr ? &other.first_waiting() : nullptr;
  const bool is_same_function = its != nullptr && its->call.finish == waiting.call.finish;
  if (is_same_function && (its->waiting_path == waiting.waiting_path || has_cuda_rules_)) return true;

  const auto describe_in = [&](const resident_group& group, const item_state* item) {
    if (item == nullptr) return note{op_.actor(group.turn_ended, 0) + " returned without reaching it"};
    const path_table::step place = paths_[item->waiting_path];
    return note{concat(op_.actor(group.turn_ended, item->id), worded(concat(" waits in ", item->call.name))),
                op_.locate(place.address, place.caller)};
  };
  const verdict given = monitor_.report({&rules::divergence,
                                         {describe_in(one, &waiting), describe_in(other, its)},
                                         {},
                                         "All groups of the launch must reach the same call."});
  stopped_ = given == verdict::reported || !is_same_function;
  return !stopped_;
}

kernel_run::resident_group& kernel_run::cooperating_group() {
  if (auto* const group = cpu::worker::current().resident()) return static_cast<resident_group&>(*group);
  monitor_.report(
      {&rules::not_cooperative, {describe_waiting(*std::ranges::find_if(items_, &item_state::is_waiting))}});
  stop();
}

void* kernel_run::root_values() { return cooperating_group().values; }

/// It is called while a collective is computed for all the group's items.
void kernel_run::wait_for_groups(const char* name) {
  cooperating_group();
  pause();
  item_state& self = *item_;
  cpu::scheduler* const own_fibers = fibers;
  computes_for_all_ = false;
  cpu::worker::current().end_turn(name);
  computes_for_all_ = true;
  fibers = own_fibers;
  monitor_.order.start_group(size);
  unwritten_.start_group();
  resume(self);
}

}  // namespace heddle::detail::check
