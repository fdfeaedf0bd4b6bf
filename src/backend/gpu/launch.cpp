// Always built, and with no vendor header, so that a file from a GPU compiler links against any build of heddle.
#include "backend/gpu/kernel_queue.hpp"

namespace heddle::detail::gpu {

void launch(const queue& q, const launch_info& info, entry_point& entry, const void* shape, const void* body) {
  void* arguments[] = {nullptr, const_cast<void*>(shape), const_cast<void*>(body)};
  launch(q, info, entry, arguments);
}

void launch(const queue& q, const launch_info& info, entry_point& entry, std::span<void*> arguments) {
  static_cast<kernel_queue&>(*access::impl(q)).launch(info, entry, arguments);
}

kernel_needs needs(const queue& q, entry_point& entry) {
  return static_cast<kernel_queue&>(*access::impl(q)).needs(entry);
}

kernel_limits limits(const queue& q, const launch_info& info, entry_point& entry) {
  return static_cast<kernel_queue&>(*access::impl(q)).limits(info, entry);
}

void with_stream(const queue& q, const char* name, stream_call call, const void* context) {
  static_cast<kernel_queue&>(*access::impl(q)).with_stream(name, call, context);
}

}  // namespace heddle::detail::gpu
