#include <heddle/host/borrowed.hpp>

#include "host/text.hpp"
#include "host/transfer.hpp"

namespace heddle::detail {

bool may_borrow_in_place(const queue& q, const void* address) {
  require_outside_task("borrow()");
  access::impl(q)->require_not_capturing("borrow()");
  device_impl& device = access::impl(q)->device;
  if (address == nullptr) return true;
  if (const device_impl* const holder = holder_of(address, &device)) {
    throw error{errc::wrong_device, concat("borrow: this is the memory of ", holder->info.id, ", not the host's")};
  }
  return device.reaches(address);
}

void end_loan(const queue& q, const region& original, const region* copy) noexcept {
  queue_impl& impl = *access::impl(q);
  try {
    if (copy != nullptr) {
      const transfer back{original, *copy};
      impl.copy(back.to, back.from, back.size);
    }
    impl.finish_and_note();
  } catch (const error& fault) {
    impl.faults->add(fault);
  }
}

}  // namespace heddle::detail
