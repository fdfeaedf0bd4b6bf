// The kinds of report.
#pragma once

#include <array>
#include <heddle/host/error.hpp>

namespace heddle::detail::check {

struct rule {
  const char* id;  ///< in suppression files and SARIF; never changes
  const char* name;
  const char* advice;  ///< unless a finding has its own
  errc code = errc::kernel_fault;
};

namespace rules {

inline constexpr rule race{"data-race", "data race", "Nothing orders the two."};
inline constexpr rule same_value{"same-value", "data race of equal values",
                                 "Both store the same value, which GPUs tolerate but no language promises. Make the "
                                 "stores atomic, or leave them to one item."};
inline constexpr rule narrow_scope{"narrow-scope", "atomic scope too narrow",
                                   "The scope of each atomic must hold both items."};
inline constexpr rule copy_race{"copy-race", "race with an asynchronous copy",
                                "A copy needs a barrier after earlier accesses, and its wait() before later ones."};
inline constexpr rule queue_race{"queue-race", "race between queues",
                                 "Order the queues with an event: second.wait_for(first.record()). A wait counts only "
                                 "for the host thread that waited, and for those ordered after it."};
inline constexpr rule host_race{"host-race", "race with the host",
                                "Queued work runs later. Wait for its queue, or for an event after it, in this host "
                                "thread or in one that it synchronises with."};
inline constexpr rule outside_memory{"out-of-bounds", "access out of bounds",
                                     "Check the index: a grid often has spare items."};
inline constexpr rule outside_view{"outside-view", "access outside a view",
                                   "Each index must be less than the view's extent."};
inline constexpr rule misaligned{"misaligned", "misaligned access",
                                 "A GPU faults unless an address is a multiple of its type's size."};
inline constexpr rule released{"released", "use of a released buffer",
                               "A view or pointer does not keep its buffer alive. Before a buffer goes, its own queue "
                               "must wait_for any other that uses it."};
inline constexpr rule host_memory{
    "host-memory", "kernel touches host memory",
    "A GPU cannot reach it. Put the data in a buffer, and capture no reference, nor `this`."};
inline constexpr rule device_memory{"device-memory", "host touches device memory",
                                    "Use download() or copy(), or make the buffer pinned or managed."};
inline constexpr rule read_only{"read-only", "write to constant memory", "Only the host may change it."};
inline constexpr rule unwritten{"uninitialised", "read of uninitialised memory",
                                "Buffers and local memory start with arbitrary contents, and a copy of those is "
                                "arbitrary too: write or fill them first."};
inline constexpr rule divergence{"divergence", "divergent barrier or collective",
                                 "All members must reach the same call. In divergent code, use a sub-group's subset().",
                                 errc::divergence};
inline constexpr rule not_uniform{"not-uniform", "argument is not uniform", "All members must pass the same value."};
inline constexpr rule misplaced{"wrong-level", "collective or loop at the wrong level",
                                "Call it between the loops of the group or sub-group that it is called on.",
                                errc::divergence};
inline constexpr rule not_cooperative{"not-cooperative", "root group in a launch that is not cooperative",
                                      "Launch the kernel on heddle::cooperative(grid).", errc::invalid_launch};
inline constexpr rule shared_variable{"outer-variable", "loop writes a variable declared outside it",
                                      "On a GPU each item has its own copy. Use private_memory, local memory or a "
                                      "collective."};
inline constexpr rule write_between_loops{"write-between-loops", "write between item loops",
                                          "On a GPU every item runs this code. Move it into single() or an item loop."};
inline constexpr rule endless_spin{"endless-spin", "endless spin",
                                   "An item may spin only on another group that has started; take a ticket to know."};
inline constexpr rule failed_call{"failed-call", "ignored error",
                                  "The call did nothing, and the program never asked why. Test its result, or call "
                                  "cudaGetLastError after it."};

inline constexpr std::array all{
    &race,         &same_value,  &narrow_scope, &copy_race,       &queue_race,          &host_race,    &outside_memory,
    &outside_view, &misaligned,  &released,     &host_memory,     &device_memory,       &read_only,    &unwritten,
    &divergence,   &not_uniform, &misplaced,    &shared_variable, &write_between_loops, &endless_spin, &not_cooperative,
    &failed_call};

}  // namespace rules
}  // namespace heddle::detail::check
