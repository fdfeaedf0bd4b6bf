#include "host/overflow_log.hpp"

#include "host/backend.hpp"
#include "host/text.hpp"

namespace heddle::detail {

overflow_log::~overflow_log() {
  if (noted_ == nullptr) return;
  collect();
  device_.free(noted_, memory_kind::pinned);
}

overflow& overflow_log::get(queue_impl& q) {
  const std::lock_guard lock{mutex_};
  if (noted_ == nullptr) {
    void* const memory = q.allocate(allocation_alignment, memory_kind::pinned);
    if (memory == nullptr) throw error{errc::out_of_memory, "append_buffer: there is no pinned memory left"};
    noted_ = new (memory) overflow;
  }
  return *noted_;
}

void overflow_log::collect() {
  if (noted_ == nullptr) return;
  const std::lock_guard lock{mutex_};
  if (noted_.load()->needed == 0) return;
  const overflow worst = std::exchange(*noted_, {});
  faults_.add(
      {errc::out_of_range, concat("append_buffer: ", worst.needed, " elements were pushed, but its capacity is ",
                                  worst.capacity, "; the rest were dropped")});
}

overflow& overflow_of(const queue& q) { return access::impl(q)->overflows.get(*access::impl(q)); }

}  // namespace heddle::detail
