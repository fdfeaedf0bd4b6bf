#include "runtime.hpp"

namespace sycl {
namespace {

void require_no_command(const detail::submission& command) {
  if (command.work || command.host_task || command.graph)
    detail::throw_error(errc::invalid, "a command group holds only one command");
}

/// The bytes from `done` on that follow each other in memory.
heddle::view<std::byte> run_at(const detail::byte_view& bytes, std::size_t done) {
  const heddle::id<3> at = heddle::detail::delinearize(done, bytes.extents());
  const bool is_dense = &bytes[heddle::id<3>{bytes.extents()} - 1] == bytes.data() + bytes.size() - 1;
  return {&bytes[at], is_dense ? bytes.size() - done : bytes.extent(2) - at[2]};
}

}  // namespace

void handler::depends_on(const event& earlier) {
  if (const auto& command = detail::inside::of(earlier)) impl_.command->after.push_back(command);
}

void handler::depends_on(const std::vector<event>& earlier) {
  for (const event& e : earlier) depends_on(e);
}

void detail::require_buffer(handler& cgh, buffer_state* buffer, bool writes) {
  if (buffer != nullptr) inside::of(cgh).buffers.emplace_back(buffer->shared_from_this(), writes);
}

void handler::adopt_command(detail::command* command) {
  std::unique_ptr<detail::command> owned{command};
  require_no_command(*impl_.command);
  impl_.command->work = std::move(owned);
}

void handler::set_host_task(std::unique_ptr<heddle::detail::task> task) {
  require_no_command(*impl_.command);
  impl_.command->host_task = std::move(task);
}

void handler::ext_oneapi_graph(const detail::handle<const detail::executable_graph>& graph) {
  require_no_command(*impl_.command);
  impl_.command->graph = detail::inside::of(graph);
  impl_.buffers.insert(impl_.buffers.end(), impl_.command->graph->buffers.begin(), impl_.command->graph->buffers.end());
}

void handler::ext_oneapi_barrier() { impl_.follows_all = impl_.precedes_all = true; }

void handler::ext_oneapi_barrier(const std::vector<event>& earlier) {
  depends_on(earlier);
  impl_.precedes_all = true;
}

void handler::memcpy(void* destination, const void* source, std::size_t bytes) {
  if (bytes != 0 && (destination == nullptr || source == nullptr))
    detail::throw_error(errc::invalid, "memcpy was given a null pointer");
  if (destination == source) bytes = 0;
  copy_bytes(detail::bytes_at(destination, bytes), detail::bytes_at(source, bytes), nullptr);
}

void handler::memset(void* destination, int value, std::size_t bytes) {
  if (bytes != 0 && destination == nullptr) detail::throw_error(errc::invalid, "memset was given a null pointer");
  fill(destination, static_cast<unsigned char>(value), bytes);
}

void handler::ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                                  std::size_t source_pitch, std::size_t width, std::size_t height) {
  copy_bytes(detail::rows_at<std::byte>(destination, destination_pitch, width, height),
             detail::rows_at<std::byte>(source, source_pitch, width, height), nullptr);
}

void handler::ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width,
                                  std::size_t height) {
  ext_oneapi_fill2d(destination, pitch, static_cast<unsigned char>(value), width, height);
}

void handler::copy_bytes(const detail::byte_view& to, const detail::byte_view& from,
                         std::shared_ptr<const void> keep_alive) {
  if (to.size() < from.size())
    detail::throw_error(errc::invalid, "the destination of this copy is smaller than its source");
  set_command([to, from, owner = std::move(keep_alive)](const heddle::queue& q) {
    for (std::size_t done = 0; done < from.size();) {
      const heddle::view<std::byte> target = run_at(to, done), source = run_at(from, done);
      const std::size_t bytes = std::min(target.size(), source.size());
      q.copy(target.subview(0, bytes), source.subview(0, bytes));
      done += bytes;
    }
    if (owner) q.host_task([owner] {});
  });
}

void handler::update_host(detail::buffer_state* buffer) {
  detail::require_buffer(*this, buffer, false);
  host_task([buffer] {
    if (buffer != nullptr) buffer->update_host();
  });
}

void handler::require_no_local_memory() const {
  if (impl_.local_bytes != 0) {
    detail::throw_error(errc::kernel_argument, "a local_accessor needs a kernel on an nd_range, or a hierarchical one");
  }
}

std::size_t detail::max_root_groups() { return heddle::detail::limits_of_device(cpu_device(), true).resident_groups; }

void detail::require_root_groups(std::size_t groups) {
  if (groups <= max_root_groups()) return;
  throw exception{errc::nd_range, std::to_string(groups) +
                                      " work-groups were asked for with use_root_sync, but max_num_work_groups is " +
                                      std::to_string(max_root_groups())};
}

detail::kernel_resources handler::prepare(const heddle::detail::any_range& global,
                                          const heddle::detail::any_range& local, std::uint32_t width) {
  using std::to_string;
  const heddle::device_info& device = detail::cpu_device().info();
  std::size_t items = 1;
  for (int d = 3 - global.dimensions; d < 3; ++d) {
    const std::size_t all = global.extents[d], each = local.extents[d];
    if (each == 0 || all % each != 0) {
      throw exception{errc::nd_range,
                      "a global range of " + to_string(all) + " is no multiple of its local range, " + to_string(each)};
    }
    if (__builtin_mul_overflow(items, each, &items)) items = SIZE_MAX;
  }
  if (items > device.max_group_size) {
    throw exception{errc::nd_range, "a work-group of " + to_string(items) + " items was asked for, but the most is " +
                                        to_string(device.max_group_size)};
  }
  if (width > detail::native_width)
    detail::throw_error(errc::kernel_not_supported,
                        "a sub-group has 4, 8, 16 or 32 items, and reqd_sub_group_size takes no template parameter");
  if (impl_.local_bytes > device.max_local_memory) {
    throw exception{errc::memory_allocation, to_string(impl_.local_bytes) +
                                                 " bytes of local memory were asked for, but a group has " +
                                                 to_string(device.max_local_memory)};
  }
  return {impl_.local_bytes, device.max_local_memory,
          impl_.local_bytes != 0 || !impl_.command->streams.empty() || detail::program_asks_for_items};
}

}  // namespace sycl
