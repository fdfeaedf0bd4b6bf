// The contract between the library and its compiler plug-in, which includes this file too. The plug-in replaces every
// call of a marker, so none has a definition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <heddle/core/compiler.hpp>

/// Opens a function that lanes in lockstep must run one after another, such as a plain read-modify-write.
#ifdef HEDDLE_DETAIL_WIDENS
#define HEDDLE_DETAIL_ONE_LANE_AT_A_TIME ::heddle::detail::cpu::heddle_one_lane_at_a_time()
#else
#define HEDDLE_DETAIL_ONE_LANE_AT_A_TIME static_cast<void>(0)
#endif

namespace heddle::detail::cpu {

/// The group sizes that a call of `heddle_run_group` must serve.
enum class row_lengths : std::uint32_t {
  whole_vectors,  ///< the fixed size, or rows that `heddle_row_multiple` divides
  any,
};

/// What the plug-in must know of a kernel at compile time.
struct kernel_description {
  std::uint32_t width;        ///< of a sub-group; 0 for a flat kernel, which is widened only where that is faster
  std::uint32_t capacity;     ///< the most items in a group
  std::uint32_t nx, ny, nz;   ///< the group's extents, the fastest first; 0 if known only at run time
  std::uint32_t glibc_minor;  ///< says which vector math functions there are; 0 for none
};

/// Where the items of a group stand, in kernels whose items may come to different barriers or return early.
struct item_states {
  static constexpr std::size_t capacity = 1024;

  std::uint16_t waits_at[capacity];  ///< the barrier's number, from 1; 0 once the item has returned
  bool runs[capacity];               ///< whether the item takes part in the region that runs next
  std::uint16_t released[capacity];  ///< what is left of `waits_at` while the group goes through several regions
  bool is_split = false;             ///< whether it does
  std::uint32_t size = 0, width = 0;
  std::size_t group = 0;
};

extern "C" {

// For launchers. `item` is a function that runs one item of the kernel:
//
//     void item(const Launch&, const Group&, std::byte* local, item_group_state* fibers,
//               std::uint32_t nx, ny, nz, std::uint32_t x, y, z, std::uint32_t linear_id);
//
// Nothing may change the first two while it runs. A kernel that still uses `fibers` once it is inlined is left to them.

/// A constant: what the rows of `row_lengths::whole_vectors` are multiples of, or 0 if the kernel was left alone.
std::uint32_t heddle_row_multiple(const void* item, const kernel_description* kernel) noexcept;

/// Runs a whole group, with the instruction set of the function that this call is inlined into.
void heddle_run_group(const void* item, const kernel_description* kernel, row_lengths rows, const void* launch,
                      const void* group, std::byte* local, item_states* states, std::uint32_t nx, std::uint32_t ny,
                      std::uint32_t nz);

// For code in a kernel.

/// A constant: true in the plug-in's copy of the kernel, which alone may call the markers below.
bool heddle_is_widened() noexcept;
/// A constant: whether the kernel calls `use_cuda_rules`.
bool heddle_has_cuda_rules() noexcept;
void heddle_group_barrier(const char* name) noexcept;
/// Memory that the group shares, 128-byte aligned. Each call in the code has its own. `bytes` is a constant.
void* heddle_group_scratch(std::size_t bytes) noexcept;
/// Starts a collective of those lanes of the sub-group, and orders their accesses.
void heddle_arrive(std::uint64_t members) noexcept;
/// The running lanes whose predicate holds.
std::uint64_t heddle_ballot(bool predicate) noexcept;
std::uint32_t heddle_shuffle(std::uint32_t word, std::uint32_t source_lane) noexcept;
const item_states* heddle_item_states() noexcept;
/// Keeps the calling function in one piece.
void heddle_one_lane_at_a_time() noexcept;

/// Not a marker, but called by the plug-in's code. Gives the barrier after which the items in `states.runs` go on, or
/// 0 if all have returned. Throws if the items do not meet. `names[n - 1]` is the name of barrier `n`.
std::uint32_t heddle_next_region(item_states& states, const char* const* names, bool may_return_early);

/// Nor is this. Under CUDA's rules, absent lanes are taken to have returned. In a file that declares this function,
/// the plug-in's code calls it once some of them arrive after all, and find others gone. A front defines it.
[[noreturn]] void heddle_fail_missed_meeting();
}

}  // namespace heddle::detail::cpu
