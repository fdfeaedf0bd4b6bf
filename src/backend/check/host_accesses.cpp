#include "backend/check/host_accesses.hpp"

#include <span>

#include "backend/check/host_order.hpp"
#include "backend/check/monitor.hpp"

namespace heddle::detail::check {
namespace {

/// One agent's accesses while its place in the order stayed the same.
struct access_batch {
  struct entry {
    address_range range;
    access_kind kind;
    const trace* where;
  };

  operation op;
  std::vector<entry> entries;
  /// By instruction and stack frame, which between two synchronisations nearly always settle the callers.
  std::map<std::pair<std::uintptr_t, std::uintptr_t>, trace> traces;

  /// A loop takes one entry for each of its few accesses.
  void add(const entry& next) {
    for (entry& e : std::span{entries}.last(std::min<std::size_t>(entries.size(), 8))) {
      if (e.where != next.where || e.kind.tag != next.kind.tag) continue;
      if (next.range.begin > e.range.end() || e.range.begin > next.range.end()) continue;
      const std::uintptr_t begin = std::min(e.range.begin, next.range.begin);
      e.range = {begin, std::max(e.range.end(), next.range.end()) - begin};
      return;
    }
    entries.push_back(next);
  }
};

/// host_order's mutex guards it.
std::deque<access_batch>& logged_batches() {
  static auto* const batches = new std::deque<access_batch>;
  return *batches;
}

/// What this thread found out in one epoch of the order.
struct thread_log {
  std::uint64_t epoch;
  access_batch* batch;  ///< null if nothing can race with it
};
constinit thread_local thread_log own_log{};
constinit thread_local std::uintptr_t last_volatile_read = 0;

void log_access(address_range range, access_kind kind, std::uintptr_t caller, std::uintptr_t frame) {
  constexpr std::size_t many_entries = 1 << 16, many_batches = 1 << 10;
  host_order& order = host_order::get();
  std::unique_lock lock{order.mutex};
  if (own_log.epoch != host_order::epoch()) {
    own_log = {host_order::epoch(), order.knows_all_work() ? nullptr : &logged_batches().emplace_back()};
    if (own_log.batch != nullptr) {
      operation& op = own_log.batch->op;
      op.name = host_actor();
      op.done_by = operation::actors::host;
      op.at = order.now();
      op.follows = order.known() |= op.at;
    }
  }
  if (own_log.batch == nullptr) return;
  trace& where = own_log.batch->traces[{caller, frame}];
  if (where.empty()) where = host_access_trace();
  own_log.batch->add({range, kind, &where});
  if (own_log.batch->entries.size() < many_entries && logged_batches().size() < many_batches) return;
  lock.unlock();
  if (const std::unique_lock alone{timeline::get().mutex, std::try_to_lock}) check_logged_accesses();
}

void report_unusable(const rule& broken, const block& b, address_range range, access_kind kind, std::uintptr_t caller) {
  // A loop over a buffer is one fault, and not one for each element.
  constinit thread_local std::pair<const block*, std::uintptr_t> last_reported{};
  if (std::exchange(last_reported, {&b, caller}) == std::pair{&b, caller}) return;
  report({&broken, {{kind.name(), host_access_trace()}}, b.describe(range.begin, range.bytes)},
         {{host_actor()}, "", b.faults});
}

}  // namespace

const char* host_actor() { return this_agent != nullptr && this_agent->task ? "a host task" : "host code"; }

trace host_access_trace() {
  trace calls = host_trace();
  if (this_agent != nullptr) calls.erase(std::ranges::find(calls, this_agent->called_from), calls.end());
  return calls;
}

void check_host_access(address_range range, access_kind kind, host_access how, std::uintptr_t caller) {
  const checker_scope scope;
  block* const b = arena::owner(range.begin);
  if (b == nullptr) return;
  if (!b->holds(range.begin, range.bytes)) return report_unusable(rules::outside_memory, *b, range, kind, caller);
  if (b->is_released) return report_unusable(rules::released, *b, range, kind, caller);
  if (b->kind == memory_kind::device) return report_unusable(rules::device_memory, *b, range, kind, caller);

  if (last_volatile_read != 0) receive_host_signal(std::exchange(last_volatile_read, 0));
  if (how == host_access::signal) {
    if (kind.writes()) host_order::get().signal_kernels(*b);
  } else if (host_racy_depth == 0 && (own_log.epoch != host_order::epoch() || own_log.batch != nullptr)) {
    log_access(range, kind, caller, address_of(__builtin_frame_address(0)));
  }
}

void receive_host_signal(std::uintptr_t address) {
  const checker_scope scope;
  if (const block* const b = arena::owner(address)) host_order::get().receive_from_kernels(*b);
}

[[gnu::noinline]] void on_volatile_host_access(address_range range, access_kind kind, std::uintptr_t caller) {
  check_host_access(range, kind, host_access::signal, caller);
  if (!kind.writes()) last_volatile_read = range.begin;
}

void check_logged_accesses() {
  std::deque<access_batch> batches;
  {
    const std::lock_guard lock{host_order::get().mutex};
    if (logged_batches().empty()) return;
    batches.swap(logged_batches());
    host_order::note_change();
  }
  for (access_batch& batch : batches) {
    monitor watch{timeline::get().begin(std::move(batch.op), false)};
    watch.order.start_group(1);
    std::map<const trace*, std::uint32_t> paths;
    for (const auto& [site, calls] : batch.traces) {
      std::uint32_t& path = paths[&calls];
      for (auto call = calls.rbegin(); call != calls.rend(); ++call) path = kernel_paths().number({*call, path, 0});
    }
    for (const access_batch::entry& e : batch.entries) {
      const block& b = *arena::owner(e.range.begin);
      const path_table::step site = kernel_paths()[paths[e.where]];
      if (b.is_released || !b.holds(e.range.begin, e.range.bytes)) continue;
      watch.check({e.range.begin, e.range.bytes, e.kind, site.address, site.caller});
    }
  }
}

void check_logged_accesses_soon() {
  {
    const std::lock_guard lock{host_order::get().mutex};
    if (logged_batches().empty()) return;
  }
  if (const std::unique_lock alone{timeline::get().mutex, std::chrono::seconds{1}}) check_logged_accesses();
}

}  // namespace heddle::detail::check
