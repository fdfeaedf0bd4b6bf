#include "backend/check/report.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <optional>

#include "backend/check/sarif.hpp"
#include "backend/check/settings.hpp"
#include "backend/check/suppressions.hpp"
#include "backend/check/vocabulary.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

constexpr int failing_status = 66;  // as ThreadSanitizer's

/// All that the process has found.
struct journal {
  explicit journal(const settings& given) {
    for (const std::string& path : given.suppression_files) known.read(path);
    if (!given.sarif_file.empty()) sarif.emplace(given.sarif_file);
  }

  std::mutex mutex;
  const pid_t process = getpid();
  suppressions known;
  std::optional<sarif_file> sarif;
  std::set<bug_identity> reported, suppressed;
  std::atomic<std::size_t> silent_stops{0};
};

std::atomic<journal*> the_journal{nullptr};

bool keeps_going() { return settings::get().keep_going || speaks_cuda(); }

std::string counted(std::size_t n, const char* noun) { return concat(n, ' ', noun, n == 1 ? "" : "s"); }

std::string headline(const located_finding::located_note& n) {
  return n.stack.empty() ? n.text : concat(n.text, " at ", n.stack.front().place());
}

}  // namespace

located_finding::located_finding(const finding& found, const subject& during)
    : broken{found.broken},
      kernel{during.kernel},
      work{during.work.text, stack_of(during.work.where)},
      memory{found.memory.text, stack_of(found.memory.where)},
      advice{worded(!found.advice.empty() ? found.advice : broken->advice)} {
  for (const note& n : found.notes) {
    notes.push_back({n.text, stack_of(n.where)});
    if (!n.where.empty()) culprits.push_back(notes.back().stack);
  }
  if (culprits.empty() && !work.stack.empty()) culprits.push_back(work.stack);
}

bug_identity located_finding::identity() const {
  bug_identity parts{broken->id};
  for (const auto& stack : culprits) parts.insert(stack.front().place());
  return parts;
}

std::string located_finding::text() const {
  std::string lines = concat(worded(broken->name), " in ", headline(work));
  for (const located_note& n : notes) lines += "\n  " + headline(n);
  if (!memory.text.empty()) lines += "\n  memory: " + headline(memory);
  lines += "\n  " + advice;
  for (const located_note& n : notes) {
    if (n.stack.size() > 1) lines += concat("\n  Stack, ", n.text, ':');
    for (std::size_t i = 0; n.stack.size() > 1 && i < n.stack.size(); ++i) {
      const frame& f = n.stack[i];
      lines += concat("\n    #", i, ' ', f.function, f.function.empty() ? "" : " at ", f.place());
    }
  }
  return lines;
}

verdict report(const finding& found, const subject& during) {
  const located_finding located{found, during};
  const bug_identity bug = located.identity();
  journal& all = *the_journal;
  std::unique_lock lock{all.mutex};
  if (all.known.cover(located)) {
    all.suppressed.insert(bug);
    return verdict::suppressed;
  }

  const std::string text = concat(located.text(), "\n  To suppress: ", suppressions::line_for(located));
  if (all.reported.insert(bug).second) {
    std::fprintf(stderr, "heddle check: %s\n", text.c_str());
    if (all.sarif) all.sarif->add(located);
  }
  const bool is_new = during.thrown == nullptr || during.thrown->insert(bug).second;
  lock.unlock();
  const auto faults = during.faults.lock();
  if (is_new && faults && !keeps_going()) faults->add({found.broken->code, text});
  return verdict::reported;
}

void count_silent_stop() { ++the_journal.load()->silent_stops; }

void start_reporting() { the_journal = new journal{settings::get()}; }

bool is_reporting() { return the_journal != nullptr && the_journal.load()->process == getpid(); }

int finish_reporting(int status) {
  if (!is_reporting()) return status;
  journal* const all = the_journal;
  const std::lock_guard lock{all->mutex};
  const settings& given = settings::get();
  if (all->reported.empty() && given.suppression_files.empty() && !given.keep_going) return status;

  std::string summary = concat(counted(all->reported.size(), "report"), ", ", all->suppressed.size(), " suppressed");
  if (all->silent_stops != 0) {
    summary += concat("\n  ", counted(all->silent_stops, "kernel"), " could not run on after a suppressed report");
  }
  for (const std::string& line : all->known.unused()) summary += "\n  matched nothing: " + line;
  std::fprintf(stderr, "heddle check summary: %s\n", summary.c_str());
  const bool must_fail = !all->reported.empty() && keeps_going();
  return status == 0 && must_fail ? failing_status : status;
}

}  // namespace heddle::detail::check
