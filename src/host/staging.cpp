#include "host/staging.hpp"

#include <algorithm>

#include "host/backend.hpp"

namespace heddle::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{8} << 20;
constexpr std::size_t chunks_in_flight = 3;

/// Whole rows of one plane, or a part of one row.
struct piece {
  std::size_t plane, row, offset;
  block_size size;

  pitched_memory in(const pitched_memory& side) const { return {side.row(plane, row) + offset, side.row_pitch, 0}; }
};

std::vector<piece> cut_into_pieces(const block_size& size) {
  const std::size_t rows = std::max<std::size_t>(chunk_bytes / size.row_bytes, 1);
  std::vector<piece> pieces;
  for (std::size_t plane = 0; plane < size.planes; ++plane) {
    for (std::size_t row = 0; row < size.rows; row += rows) {
      for (std::size_t offset = 0; offset < size.row_bytes; offset += chunk_bytes) {
        pieces.push_back(
            {plane, row, offset, {std::min(chunk_bytes, size.row_bytes - offset), std::min(rows, size.rows - row), 1}});
      }
    }
  }
  return pieces;
}

/// The pinned chunks of one copy, which its pieces take in turn.
class chunk_ring {
public:
  explicit chunk_ring(queue_impl& q) : q_{q} {
    q.finish_and_note();  // earlier work may write the pageable side; and the last copy's chunks are then idle
    try {
      block_ = pinned().allocate(q, chunks_in_flight * chunk_bytes);
    } catch (const error& e) {
      if (e.code() != errc::out_of_memory) throw;
    }
  }
  chunk_ring(const chunk_ring&) = delete;
  chunk_ring& operator=(const chunk_ring&) = delete;
  ~chunk_ring() {
    if (has_memory()) pinned().release(q_, block_);
  }

  bool has_memory() const { return block_.data != nullptr; }

  /// The chunk of piece `i`, once the GPU is done with it.
  pitched_memory idle_chunk(std::size_t i, const piece& p) {
    if (const auto& last_copy = copies_[i % chunks_in_flight]) last_copy->wait();
    return {static_cast<std::byte*>(block_.data) + i % chunks_in_flight * chunk_bytes, p.size.row_bytes, 0};
  }

  void copy_on_gpu(std::size_t i, const pitched_memory& to, const pitched_memory& from, const block_size& size) {
    q_.copy(to, from, size);
    copies_[i % chunks_in_flight] = q_.record();
  }
  void copy_on_cpu(const pitched_memory& to, const pitched_memory& from, const block_size& size) {
    cpu_->copy(to, from, size);
    cpu_->finish();
    cpu_->faults->throw_if_any();
  }

private:
  pool& pinned() { return q_.device.pool_of(memory_kind::pinned); }

  queue_impl& q_;
  std::unique_ptr<queue_impl> cpu_ = cpu_device().make_queue();
  memory_block block_;
  std::shared_ptr<event_impl> copies_[chunks_in_flight];
};

}  // namespace

bool is_worth_staging(const block_size& size) {
  return size.bytes() >= chunk_bytes && size.row_bytes * size.rows >= chunk_bytes / 4;
}

bool stage_to_device(queue_impl& q, const pitched_memory& to, const pitched_memory& from, const block_size& size) {
  chunk_ring ring{q};
  if (!ring.has_memory()) return false;
  std::size_t i = 0;
  for (const piece& p : cut_into_pieces(size)) {
    const pitched_memory chunk = ring.idle_chunk(i, p);
    ring.copy_on_cpu(chunk, p.in(from), p.size);
    ring.copy_on_gpu(i++, p.in(to), chunk, p.size);
  }
  return true;
}

bool stage_to_host(queue_impl& q, const pitched_memory& to, const pitched_memory& from, const block_size& size) {
  chunk_ring ring{q};
  if (!ring.has_memory()) return false;
  const std::vector<piece> pieces = cut_into_pieces(size);
  for (std::size_t i = 0, fetched = 0; i < pieces.size(); ++i) {
    for (; fetched < std::min(i + chunks_in_flight, pieces.size()); ++fetched) {
      const piece& p = pieces[fetched];
      ring.copy_on_gpu(fetched, ring.idle_chunk(fetched, p), p.in(from), p.size);
    }
    ring.copy_on_cpu(pieces[i].in(to), ring.idle_chunk(i, pieces[i]), pieces[i].size);
  }
  return true;
}

}  // namespace heddle::detail
