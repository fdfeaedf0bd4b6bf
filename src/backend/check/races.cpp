// From two accesses that nothing orders to the right kind of report.
#include "backend/check/monitor.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

std::array<std::byte, word_bytes> value_of(const block& b, std::uintptr_t word, unsigned bytes) {
  std::array<std::byte, word_bytes> value{};
  for (std::size_t i = 0; i < word_bytes; ++i) {
    if ((bytes >> i & 1) != 0) value[i] = *pointer_to(word + i - b.begin + b.contents);
  }
  return value;
}

}  // namespace

std::uint64_t monitor::pair_of_sites(stamp one, stamp other) {
  return std::uint64_t{std::min(one.site(), other.site())} << 32 | std::max(one.site(), other.site());
}

void monitor::note_race(const block& b, std::uintptr_t word, stamp earlier, stamp now, memory_access a) {
  const std::uint64_t sites = pair_of_sites(earlier, now);
  if (races_.contains(sites) && earlier.time() >= began_) return;
  // An access may reach beyond the bytes that race on purpose.
  const unsigned shared = earlier.bytes() & now.bytes();
  const address_range common{word + std::countr_zero(shared), static_cast<std::size_t>(std::popcount(shared))};
  if (b.allows_races(common)) return;
  if (!op_.is_kernel() || a.kind.is_group_copy()) {  // a copy, or a loop on the host, is one long access
    a.address = common.begin;
    a.bytes = common.bytes;
  }

  if (earlier.time() < began_) {
    const operation& other = time_.at(earlier.time());
    const bool is_host = op_.done_by == operation::actors::host;
    // The host's accesses are compared late, when work that they were ordered before may have run.
    if (is_host && (other.done_by == operation::actors::host || other.comes_after(op_))) return;
    if (outer_races_.insert(sites ^ other.began << stamp::tick_bits).second) report_race_with(other, b, earlier, a);
    return;
  }

  const access_kind its = kind_of(earlier);
  if (its.tag == plain_write.tag && a.kind.tag == plain_write.tag) {
    return overwritten_.push_back({&b, word, value_of(b, word, shared), earlier, now, a});
  }
  races_.insert(sites);
  const bool with_copy = (its.is_group_copy() || a.kind.is_group_copy()) && earlier.time() >= order.group_start();
  const bool are_atomic = its.is_atomic() && a.kind.is_atomic();
  report(race_between(with_copy ? rules::copy_race : are_atomic ? rules::narrow_scope : rules::race, b, earlier, a));
}

[[gnu::noinline]] void monitor::compare_stored_value() {
  for (const overwritten_word& o : overwritten_) {
    const std::uint64_t sites = pair_of_sites(o.earlier, o.now);
    if (value_of(*o.owner, o.word, o.earlier.bytes() & o.now.bytes()) != o.before) {
      if (races_.insert(sites).second) report(race_between(rules::race, *o.owner, o.earlier, o.write));
    } else if (!equal_writes_.contains(sites)) {
      equal_writes_.emplace(sites, race_between(rules::same_value, *o.owner, o.earlier, o.write));
    }
  }
  overwritten_.clear();
}

void monitor::finish() {
  for (const auto& [sites, found] : equal_writes_) {
    if (!races_.contains(sites)) report(found);
  }
}

finding monitor::race_between(const rule& broken, const block& b, stamp earlier, const memory_access& a) const {
  const operation& other = time_.at(earlier.time());
  const path_table::step site = sites_[earlier.site()];
  note first{concat(kind_of(earlier).name(), " by ", other.actor(earlier.time(), earlier.item())),
             other.locate(site.address, site.caller)};
  if (&broken == &rules::queue_race && other.is_kernel()) first.text += " of kernel " + kernel_name(other.name);
  return {&broken,
          {first, describe(a)},
          b.describe(a.address, a.bytes),
          &broken == &rules::race ? order.advice(earlier, a.item) : ""};
}

void monitor::report_race_with(const operation& other, const block& b, stamp earlier, const memory_access& a) {
  const bool is_host = op_.done_by == operation::actors::host;
  if (!is_host && other.done_by != operation::actors::host) {
    report(race_between(rules::queue_race, b, earlier, a));
    return;
  }
  // The report is the same whichever of the two ran first: it is about the queued work, and ends with the host.
  finding found = race_between(rules::host_race, b, earlier, a);
  if (!is_host) std::swap(found.notes[0], found.notes[1]);
  subject during = (is_host ? other : op_).describe();
  during.thrown = &thrown_;
  check::report(found, during);
}

}  // namespace heddle::detail::check
