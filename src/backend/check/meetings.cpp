// The rules for how the items of a running kernel meet, and for the group form's loops.
#include "backend/check/kernel_run.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {

void kernel_run::attend(const attendance& at, std::uintptr_t caller) {
  require_between_loops(at.of_group, at.what->name, caller);
  item_state& self = *item_;
  self.meeting = *at.what;
  self.waits_at = {&self.meeting, at.record, at.of_group, at.lanes};
  self.waiting_path = paths_.number({caller, self.path, 0});

  const cpu::collective_call checked{at.what->name, finish_meeting, this};
  if (at.of_group) {
    cpu::arrive_at_group(*this, self.slot, checked, nullptr);
  } else {
    if (!lane_mask<64>{at.lanes}.test(self.id % width)) {
      const std::string did = concat("calls ", at.what->name, " on a subset that lacks its lane");
      monitor_.report({&rules::divergence, {describe(self, did, self.waiting_path)}});
      stop();
    }
    std::uint64_t slots = shuffler_ ? 0 : at.lanes;
    if (shuffler_) {
      for (const item_state* member : members_with(self)) slots |= std::uint64_t{1} << member->slot % width;
    }
    cpu::arrive_at_lanes(*this, self.slot, checked, nullptr, slots);
  }
  switch_to(self);
}

const std::vector<kernel_run::item_state*>& kernel_run::members_with(const item_state& item) {
  members_.clear();
  if (item.waits_at->of_group) {
    for (item_state& member : items_) members_.push_back(&member);
  } else {
    const std::uint32_t first = item.id - item.id % width;
    for (const std::uint32_t lane : lane_mask<64>{item.waits_at->lanes}) members_.push_back(&items_[first + lane]);
  }
  return members_;
}

/// Runs in the last member to arrive.
void kernel_run::finish_meeting(const void* self, void* const*, std::uint32_t) {
  auto& run = *static_cast<kernel_run*>(const_cast<void*>(self));
  const item_state& last = *run.item_;
  const cpu::collective_call& what = *last.waits_at->what;
  const auto& members = run.members_with(last);
  run.records_.clear();
  for (const item_state* member : members) {
    run.check_agreement(*members.front(), *member);
    run.records_.push_back(member->waits_at->record);
  }

  run.synchronise(last);
  if (what.finish != nullptr) {
    run.computes_for_all_ = true;
    {
      const running_as kernel_code{&run};
      what.finish(what.context, run.records_.data(), static_cast<std::uint32_t>(members.size()));
    }
    run.computes_for_all_ = false;
    run.synchronise(last);
  }
  for (item_state* member : members) {
    member->waits_at.reset();
    member->uniforms.clear();
  }
}

void kernel_run::synchronise(const item_state& member) {
  const attendance& at = *member.waits_at;
  if (at.of_group) monitor_.order.group_barrier();
  else if (at.what->orders_memory) monitor_.order.lane_barrier(member.id / width, at.lanes);
}

void kernel_run::check_agreement(const item_state& one, const item_state& other) {
  if (one.waiting_path != other.waiting_path || one.waits_at->what->finish != other.waits_at->what->finish) {
    monitor_.report({&rules::divergence, {describe_waiting(one), describe_waiting(other)}});
    stop();
  }
  const auto differing = std::ranges::mismatch(one.uniforms, other.uniforms).in1;
  if (differing == one.uniforms.end()) return;
  monitor_.report(
      {&rules::not_uniform,
       {describe_waiting(one), describe(other, concat("differs in ", differing->first), other.waiting_path)}});
  stop();
}

/// The scheduler has found that no item can go on. A stuck sub-group is the cause, and a stuck group the effect.
void kernel_run::report_stuck_items() {
  auto stuck = std::ranges::find_if(items_, [](auto& i) { return i.waits_at.has_value() && !i.waits_at->of_group; });
  if (stuck == items_.end()) stuck = std::ranges::find_if(items_, [](auto& i) { return i.waits_at.has_value(); });
  std::vector<note> notes{describe_waiting(*stuck)};
  for (const item_state* member : members_with(*stuck)) {
    if (member->waits_at.has_value() && member->waits_at->lanes == stuck->waits_at->lanes) continue;
    notes.push_back(member->waits_at.has_value()
                        ? describe_waiting(*member)
                        : note{monitor_.actor(member->id) + " returned without reaching it", {}});
    break;
  }
  monitor_.report({&rules::divergence, notes});
}

note kernel_run::describe(const item_state& item, const std::string& did, std::uint32_t path) const {
  return {concat(monitor_.actor(item.id), " ", did), paths_.trace_of(paths_[path].address, paths_[path].caller)};
}

note kernel_run::describe_waiting(const item_state& item) const {
  return describe(item, concat("waits in ", item.waits_at->what->name), item.waiting_path);
}

void kernel_run::wait_for_copies(std::uint32_t ticket, std::uintptr_t caller) {
  static constexpr cpu::collective_call wait{"the wait for a copy", nullptr, nullptr};
  note_uniform("the copies that it started", item_->copies);
  note_uniform("the copy that it waits for", ticket);
  attend({&wait, nullptr, true, 0}, caller);
  if (ticket != 0) monitor_.copies_waited_for = std::max(monitor_.copies_waited_for, copies_[ticket - 1].time + 1);
}

std::uint64_t kernel_run::active_lanes(call_site site) {
  item_state& self = *item_;
  const lane_mask<64> slots{cpu::active_lanes(*this, self.slot, site)};
  switch_to(self);
  std::uint64_t lanes = 0;
  for (const std::uint32_t slot : slots) {
    lanes |= std::uint64_t{1} << item_in_slot_[self.slot - self.slot % width + slot] % width;
  }
  return lanes;
}

void kernel_run::require_between_loops(bool of_group, const char* operation, std::uintptr_t caller) {
  if (kernel_.work.form != kernel_form::group || item_->inside == (of_group ? nesting::group : nesting::sub_group))
    return;
  const std::string did =
      concat("calls ", operation, " on the ", of_group ? "group" : "sub-group", " from inside ",
             item_->inside == nesting::item ? "an item loop or single()" : "parallel_for_sub_group");
  monitor_.report({&rules::misplaced, {describe(*item_, did, paths_.number({caller, item_->path, 0}))}});
  stop();
}

void kernel_run::run_nested(nesting body, void (*f)(const void*), const void* argument, std::uintptr_t caller) {
  item_state& self = *item_;
  const nesting inside = std::exchange(self.inside, body);
  const std::uintptr_t loop_frames = std::exchange(self.loop_frames, address_of(__builtin_frame_address(0)));
  enter_function(caller);
  {
    const running_as kernel_code{this};
    f(argument);
  }
  leave_function();
  self.inside = inside;
  self.loop_frames = loop_frames;
  self.privates.clear();
}

}  // namespace heddle::detail::check
