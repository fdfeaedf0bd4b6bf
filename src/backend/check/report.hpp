// What the checker found, and how it is put to the user.
#pragma once

#include <heddle/host/error.hpp>
#include <set>

#include "backend/check/places.hpp"

namespace heddle::detail::check {

struct rule {
  const char* name;
  const char* advice;
  errc code = errc::kernel_fault;
};

namespace rules {
inline constexpr rule race{"data race",
                           "Nothing orders the two. Put a barrier between them, or make both atomic. Lanes do not run "
                           "in lockstep, and only release and acquire order one group after another."};
inline constexpr rule narrow_scope{"atomic scope too narrow", "The scope of each atomic must hold both items."};
inline constexpr rule copy_race{"race with an asynchronous copy",
                                "A copy needs a barrier after earlier accesses, and its wait() before later ones."};
inline constexpr rule queue_race{"race between queues",
                                 "Order the queues with an event: second.wait_for(first.record())."};
inline constexpr rule outside_memory{"access out of bounds", "Check the index: a grid often has spare items."};
inline constexpr rule outside_view{"access outside a view", "Each index must be less than the view's extent."};
inline constexpr rule misaligned{"misaligned access",
                                 "A GPU faults unless an address is a multiple of its type's size."};
inline constexpr rule released{"use of a released buffer",
                               "A view or pointer does not keep its buffer alive. Before a buffer goes, its own queue "
                               "must wait_for any other that uses it."};
inline constexpr rule host_memory{"kernel touches host memory",
                                  "A GPU cannot reach it. Put the data in a buffer, and capture nothing by reference."};
inline constexpr rule device_memory{"host touches device memory",
                                    "Use download() or copy(), or make the buffer pinned or managed."};
inline constexpr rule unwritten{"read of uninitialised memory",
                                "Buffers and local memory start with arbitrary contents: write or fill them first."};
inline constexpr rule divergence{"divergent barrier or collective",
                                 "All members must reach the same call. In divergent code, use a sub-group's subset().",
                                 errc::divergence};
inline constexpr rule not_uniform{"argument is not uniform", "All members must pass the same value."};
inline constexpr rule misplaced{"collective or loop at the wrong level",
                                "Call it between the loops of the group or sub-group that it is called on.",
                                errc::divergence};
inline constexpr rule shared_variable{"loop writes a variable declared outside it",
                                      "On a GPU each item has its own copy. Use private_memory, local memory or a "
                                      "collective."};
inline constexpr rule write_between_loops{"write between item loops",
                                          "On a GPU every item runs this code. Move it into single() or an item loop."};
inline constexpr rule endless_spin{"endless spin",
                                   "An item may spin only on another group that has started; take a ticket to know."};
}  // namespace rules

/// One line of a report, such as "write by item 3 of group 0", and where that was.
struct note {
  std::string did;
  trace where;
};

struct finding {
  const rule* broken;
  std::vector<note> notes;
  note memory = {};  ///< where a buffer was made, if `where` is not empty

  /// The rule and the source places: findings that share them are one bug.
  std::multiset<std::string> identity() const;
};

/// Prints the finding, unless one for the same rule and places came before, and gives it as an error.
/// `during` is the kernel or copy with its launch, if there is one.
error report(const finding& found, const note& during);

}  // namespace heddle::detail::check
