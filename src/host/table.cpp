#include <algorithm>
#include <heddle/host/table.hpp>

#include "host/backend.hpp"
#include "host/callback.hpp"
#include "host/transfer.hpp"

namespace heddle::detail {
namespace {

/// Complete when all its parts are.
class joint_event final : public event_impl {
public:
  void wait() override {
    for (const auto& part : parts) part->wait();
  }
  bool is_complete() override {
    return std::ranges::all_of(parts, [](const auto& part) { return part->is_complete(); });
  }

  std::vector<std::shared_ptr<event_impl>> parts;
};

struct device_copy {
  device_impl* device;
  memory_block block;
  std::vector<std::shared_ptr<queue_link>> users;

  void add_user(queue_impl& q) {
    if (std::ranges::find(users, q.link) != users.end()) return;
    if (!q.is_capturing()) std::erase_if(users, [](const auto& link) { return link->has_ended(); });
    users.push_back(q.link);
  }

  void release() const {
    auto last_use = std::make_shared<joint_event>();
    for (const auto& link : users) {
      if (auto end = link->fence()) last_use->parts.push_back(std::move(end));
    }
    device->pool_of(memory_kind::device).release_after(std::move(last_use), block);
  }
};

}  // namespace

class table_impl {
public:
  explicit table_impl(const region& source) : bytes_(bytes_to_allocate("table", source.shape, source.element_size)) {
    if (bytes_.empty()) return;
    if (holder_of(source.data) != nullptr) {
      throw error{errc::wrong_device, "a table is made from host memory: download the GPU's data first"};
    }
    const transfer rows{dense_like(source, bytes_.data()), source};
    for (std::size_t plane = 0; plane < rows.size.planes; ++plane) {
      for (std::size_t row = 0; row < rows.size.rows; ++row) {
        std::copy_n(rows.from.row(plane, row), rows.size.row_bytes, rows.to.row(plane, row));
      }
    }
  }
  table_impl(const table_impl&) = delete;
  table_impl& operator=(const table_impl&) = delete;
  ~table_impl() {
    for (device_copy& copy : copies_) outside_callback([copy = std::move(copy)] { copy.release(); });
  }

  const void* data_for(queue_impl& q) {
    const std::lock_guard lock{mutex_};
    auto copy = std::ranges::find(copies_, &q.device, &device_copy::device);
    if (copy == copies_.end()) {
      if (!q.has_open_graph()) q.require_not_capturing("a table's first use on a device");
      copy = copies_.insert(copy, {&q.device, upload(q.device), {}});
    }
    copy->add_user(q);
    return copy->block.data;
  }

private:
  /// On a queue of its own, so as to wait for nobody's work.
  memory_block upload(device_impl& device) {
    const std::shared_ptr<queue_impl> q = open_queue(device.make_queue());
    pool& memory = device.pool_of(memory_kind::device);
    const memory_block block = memory.allocate(*q, bytes_.size());
    try {
      q->copy({static_cast<std::byte*>(block.data), 0, 0}, {bytes_.data(), 0, 0}, {bytes_.size(), 1, 1});
      q->finish();
    } catch (...) {
      memory.release(*q, block);
      throw;
    }
    return block;
  }

  std::vector<std::byte> bytes_;
  std::mutex mutex_;
  std::vector<device_copy> copies_;
};

std::shared_ptr<table_impl> make_table(const region& source) { return std::make_shared<table_impl>(source); }

const void* table_data(table_impl& table, const queue& q) { return table.data_for(*access::impl(q)); }

}  // namespace heddle::detail
