#include "backend/cpu/threads/cooperative.hpp"
#include "backend/cpu/threads/shared_work.hpp"

namespace heddle::detail::cpu {

parallel_task::parallel_task(const plan& work) noexcept : task{work.signature}, plan_{work} {}
parallel_task::~parallel_task() = default;

bool parallel_task::may_block() const { return false; }
void parallel_task::rewind() {}

void parallel_task::run() {
  const stack_claim stacks{std::min<std::size_t>(core_count(), plan_.units), plan_.fibers};
  const std::size_t members = stacks.threads();
  if (plan_.is_cooperative) return run_cooperative(*this, static_cast<std::uint32_t>(members));

  auto* const shares = static_cast<share*>(__builtin_alloca_with_align(members * sizeof(share), 8 * alignof(share)));
  std::uninitialized_default_construct_n(shares, members);
  shared_work work{*this, plan_, {shares, members}};
  if (const auto& failure = work.complete()) throw queued_fault{failure->in_kernel(plan_.signature)};
}

void submit(const queue& q, parallel_task* work) { access::impl(q)->submit(std::unique_ptr<task>{work}); }

}  // namespace heddle::detail::cpu
