// A launch as a task that the CPU's threads share out.
//
// A task starts by copying what it needs. No store of the kernel can alias a local, so it all stays in registers.
#pragma once

#include <heddle/backend/cpu/isa.hpp>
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
    bool is_cooperative = false;  ///< the units are groups that may wait for each other
    std::size_t local_bytes = 0;
  };

  explicit parallel_task(const plan& work) noexcept;
  ~parallel_task() override;

  void run() final;
  bool may_block() const final;
  /// A graph runs a task many times, and calls this before each.
  virtual void rewind();
  const plan& work() const { return plan_; }

private:
  plan plan_;
};

/// Owns `work`, which is from `new`, even if it throws. A `std::unique_ptr` to each kernel's task would take as long to
/// compile as a small kernel does.
void submit(const queue& q, parallel_task* work);

template <class Job>
parallel_task::entry entry_of() {
  return best_entry<Job, const parallel_task*, std::size_t, std::size_t, std::byte*>();
}

/// The entry for one instruction set, whatever the CPU.
template <class Job, isa Isa>
parallel_task::entry entry_of() {
  return compiled_for<Isa>::template call<Job, const parallel_task*, std::size_t, std::size_t, std::byte*>;
}

}  // namespace heddle::detail::cpu
