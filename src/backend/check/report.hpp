// What the checker found, and how it is put to the user.
#pragma once

#include <set>

#include "backend/check/places.hpp"
#include "backend/check/rules.hpp"
#include "host/fault_log.hpp"

namespace heddle::detail::check {

/// One line of a report, such as "write by item 3 of group 0", and where that was.
struct note {
  std::string text;
  trace where = {};
};

struct finding {
  const rule* broken;
  std::vector<note> notes;
  note memory = {};         ///< where a buffer was made, if `where` is not empty
  std::string advice = {};  ///< better than the rule's
};

/// The rule and the source lines: findings that share them are one bug.
using bug_identity = std::multiset<std::string>;

/// The work that a finding is about.
struct subject {
  note work;           ///< "kernel blur, launched"
  std::string kernel;  ///< its name, if it is one
  std::weak_ptr<fault_log> faults;
  std::set<bug_identity>* thrown = nullptr;  ///< what that work has added to `faults` already
};

/// A finding with its lines looked up.
struct located_finding {
  struct located_note {
    std::string text;
    std::vector<frame> stack;
  };

  located_finding(const finding& found, const subject& during);

  bug_identity identity() const;
  /// All of the report but its suppression.
  std::string text() const;

  const rule* broken;
  std::string kernel;
  located_note work, memory;
  std::vector<located_note> notes;
  /// The stacks of the notes that have one, or else the launch.
  std::vector<std::vector<frame>> culprits;
  std::string advice;
};

enum class verdict { reported, suppressed };

/// Unless the finding is suppressed: prints it, if it is a new bug, and leaves it for the queue's next wait to throw.
verdict report(const finding& found, const subject& during);
/// For the summary: a kernel could not go on, although its report was suppressed.
void count_silent_stop();

/// Reads the suppressions and starts the SARIF file. Throws errc::invalid_argument if it cannot.
void start_reporting();
/// Whether this process has started to, which a forked child has not.
bool is_reporting();
/// As the process exits: prints the summary, and gives the status to exit with.
int finish_reporting(int status);

}  // namespace heddle::detail::check
