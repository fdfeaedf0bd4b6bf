#include "backend/sycl/queue.hpp"

#include <cstring>
#include <heddle/collective/simt/root_memory.hpp>
#include <optional>

#include "backend/gpu/grid_parts.hpp"
#include "host/callback.hpp"
#include "host/graph_impl.hpp"
#include "host/profile.hpp"
#include "host/scratch.hpp"
#include "host/text.hpp"

namespace heddle::detail::sycl_backend {
namespace {

/// Gives `f()`, with a SYCL exception turned into an `error`.
template <class F>
auto attempt(const char* action, const F& f) {
  try {
    return f();
  } catch (const sycl::exception& e) {
    throw error{errc::backend_failure, concat("sycl: ", action, ": ", e.what())};
  }
}

sycl::async_handler reporting_to(std::shared_ptr<fault_log> faults) {
  return [faults = std::move(faults)](const sycl::exception_list& thrown) {
    for (const std::exception_ptr& e : thrown) {
      try {
        std::rethrow_exception(e);
      } catch (...) {
        faults->add({errc::kernel_fault, "sycl: " + current_exception_text()});
      }
    }
  };
}

class sycl_event final : public event_impl {
public:
  explicit sycl_event(sycl::event e) : native{std::move(e)} {}

  void wait() override {
    attempt("wait", [&] { native.wait(); });
  }
  bool is_complete() override {
    auto status = sycl::info::event_command_status::complete;  // as on a lost device, where nothing more will run
    try_quietly([&] { status = native.get_info<sycl::info::event::command_execution_status>(); });
    return status == sycl::info::event_command_status::complete;
  }

  sycl::event native;
};

/// Submits `command` for each part of a grid: NVIDIA takes 65,535 groups along y and z. Nothing is cut along x.
void submit_parts(sycl::queue& q, const range<3>& groups, const sycl::range<3>& group, const kernel_command& command,
                  std::byte* root_memory = nullptr) {
  constexpr std::size_t along_y_or_z = 65'535;
  gpu::for_each_part(groups, {groups[2], along_y_or_z, along_y_or_z},
                     [&](gpu::grid_part part, const std::array<std::size_t, 3>& count) {
                       part.root_memory = root_memory;
                       const sycl::nd_range<3> items{sycl::range{count[2], count[1], count[0]} * group, group};
                       q.submit([&](sycl::handler& commands) { command(commands, part, items); });
                     });
}

/// Repeats `value`, in memory that the device reads, along each row.
template <class Word>
void fill_rows(sycl::queue& q, const pitched_memory& to, const block_size& size, const void* value,
               std::size_t value_bytes) {
  constexpr std::size_t group_items = 128;
  const std::size_t row_words = size.row_bytes / sizeof(Word);
  const std::size_t value_words = value_bytes / sizeof(Word);
  const auto command = [&](sycl::handler& commands, const gpu::grid_part& part, const sycl::nd_range<3>& items) {
    commands.parallel_for(items, [=](sycl::nd_item<3> item) {
      const std::size_t i = item.get_global_id(2);
      std::byte* const row = to.row(part.first[2] + item.get_global_id(0), part.first[1] + item.get_global_id(1));
      if (i < row_words) reinterpret_cast<Word*>(row)[i] = static_cast<const Word*>(value)[i % value_words];
    });
  };
  submit_parts(q, {size.planes, size.rows, ceil_div(row_words, group_items)}, {1, 1, group_items}, command);
}

/// Fills with SYCL's own command if the value is a `Word`, and says whether it is.
template <class Word>
bool fill_dense(sycl::queue& q, std::byte* to, std::size_t bytes, const void* value, std::size_t value_bytes) {
  if (value_bytes != sizeof(Word) || reinterpret_cast<std::uintptr_t>(to) % sizeof(Word) != 0) return false;
  Word word;
  std::memcpy(&word, value, sizeof word);
  q.fill(to, word, bytes / sizeof word);
  return true;
}

}  // namespace

sycl_queue::sycl_queue(device_impl& owner, const sycl::device& native)
    : queue_impl{owner}, native_{attempt("cannot make a queue", [&] {
        return sycl::queue{native, reporting_to(faults), sycl::property::queue::in_order{}};
      })} {}

sycl_queue::~sycl_queue() {
  try_quietly([&] { finish(); });
}

void* sycl_queue::allocate(std::size_t bytes, memory_kind kind) {
  using sycl::usm::alloc;
  const alloc where = kind == memory_kind::device   ? alloc::device
                      : kind == memory_kind::pinned ? alloc::host
                                                    : alloc::shared;
  return attempt("cannot allocate", [&] { return sycl::aligned_alloc(allocation_alignment, bytes, native_, where); });
}

void sycl_queue::copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) {
  const profile::span span{*this, "copy"};
  attempt("copy", [&] {
    for (std::size_t plane = 0; plane < size.planes; ++plane) {
      std::byte* const destination = to.row(plane, 0);
      const std::byte* const source = from.row(plane, 0);
      if (size.rows == 1) native_.memcpy(destination, source, size.row_bytes);
      else ext::copy_rows(native_, destination, to.row_pitch, source, from.row_pitch, size.row_bytes, size.rows);
    }
  });
}

void sycl_queue::fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) {
  const profile::span span{*this, "fill"};
  attempt("fill", [&] {
    const auto dense = [&]<class... Words>(Words...) {
      return (... || fill_dense<Words>(native_, to.data, size.row_bytes, value, value_bytes));
    };
    if (size.bytes() == size.row_bytes && dense(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{}))
      return;

    pool& pinned = device.pool_of(memory_kind::pinned);
    const memory_block staged = pinned.allocate(*this, value_bytes);
    std::memcpy(staged.data, value, value_bytes);
    const std::size_t offsets = reinterpret_cast<std::uintptr_t>(to.data) | to.row_pitch | to.plane_pitch | value_bytes;
    if (offsets % 4 == 0) fill_rows<std::uint32_t>(native_, to, size, staged.data, value_bytes);
    else fill_rows<std::uint8_t>(native_, to, size, staged.data, value_bytes);
    pinned.release(*this, staged);
  });
}

void sycl_queue::push(std::unique_ptr<task> work) {
  // SYCL copies a host task.
  const auto run = [faults = faults, work = std::make_shared<std::unique_ptr<task>>(std::move(work))] {
    run_as_callback(*faults, std::move(*work));
  };
  attempt("cannot queue a host task",
          [&] { native_.submit([&](sycl::handler& commands) { commands.host_task(run); }); });
}

std::shared_ptr<event_impl> sycl_queue::record() {
  return std::make_shared<sycl_event>(attempt("cannot record an event", [&] { return ext::record(native_); }));
}

void sycl_queue::wait_for(const std::shared_ptr<event_impl>& event) {
  if (event->is_complete()) return;
  if (const auto* const own = dynamic_cast<sycl_event*>(event.get())) {
    // An empty kernel, because DPC++'s barrier blocks the caller while the event is behind a host task.
    return attempt("cannot wait for an event", [&] { native_.single_task(own->native, [] {}); });
  }
  push(make_task([event] { event->wait_idly(); }));
}

void sycl_queue::finish() {
  attempt("wait", [&] { native_.wait_and_throw(); });
}

void sycl_queue::launch(const launch_info& info, std::size_t columns, const kernel_command& command) {
  std::optional<scratch_block> shared;
  if (info.is_cooperative) shared.emplace(*this, root_memory::bytes_for(info.groups.extents.size()));
  const profile::span span{*this, info.signature};
  try {
    if (shared) native_.memset(shared->data(), 0, root_memory::counter_bytes);
    submit_parts(native_, info.groups.extents, {1, info.group_size.extents.size() / columns, columns}, command,
                 shared ? shared->data() : nullptr);
  } catch (const sycl::exception& e) {
    throw error{ext::is_refusal(e) ? errc::invalid_launch : errc::backend_failure,
                concat("kernel ", kernel_name(info.signature), ": ", device.info.id, " cannot run it with groups of ",
                       info.group_size, " and ", info.local_bytes, " bytes of local memory: ", e.what())};
  }
}

kernel_limits sycl_queue::limits(const launch_info& info, const sycl::kernel_id& id) {
  return attempt("cannot query a kernel", [&]() -> kernel_limits {
    const sycl::device d = native_.get_device();
    const sycl::kernel kernel =
        sycl::get_kernel_bundle<sycl::bundle_state::executable>(native_.get_context(), {d}, {id}).get_kernel(id);
    const auto most_items = static_cast<std::uint32_t>(lesser<std::size_t>(
        kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(d), device.info.max_group_size));
    const std::size_t items = info.group_size.extents.size();
    if (items > most_items) return {most_items, 0};
    return {most_items, ext::resident_groups(kernel, native_, items, info.local_bytes, info.is_cooperative)};
  });
}

kernel_limits limits(const queue& q, const launch_info& info, const sycl::kernel_id& id) {
  return static_cast<sycl_queue&>(*access::impl(q)).limits(info, id);
}

void submit(const queue& q, const launch_info& info, std::size_t columns, const kernel_command& command) {
  if (const auto graph = access::impl(q)->open_step_list()) {
    return graph->add([=](queue_impl& on) { static_cast<sycl_queue&>(on).launch(info, columns, command); });
  }
  static_cast<sycl_queue&>(*access::impl(q)).launch(info, columns, command);
}

}  // namespace heddle::detail::sycl_backend
