// What ties SYCL's concrete types to heddle's kernels, and lets code that is not handed its item find it.
#pragma once

#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <heddle/heddle.hpp>
#include <sycl/core/index.hpp>

#ifdef HEDDLE_DETAIL_CHECKED
#include <heddle/backend/check/front.hpp>
#endif

namespace sycl::detail {

/// Every launch has sub-groups of this width. Narrower ones are subsets of them.
inline constexpr std::uint32_t native_width = 32;

/// One runtime serves both builds, and learns from its caller which this is.
extern bool program_is_checked;

#ifdef HEDDLE_DETAIL_CHECKED
inline constexpr bool is_checked = true;
inline const bool note_that_program_is_checked = (heddle::detail::check::use_sycl_words(), program_is_checked = true);
using native_backend = heddle::detail::check::backend<native_width>;
#else
inline constexpr bool is_checked = false;
using native_backend = heddle::detail::cpu::fiber_backend<native_width>;
#endif

using native_mask = heddle::lane_mask<native_width>;
template <int N>
using native_shape = heddle::detail::shape<heddle::range<N>>;
template <int N>
using native_team = heddle::detail::team<native_backend, native_shape<N>>;
template <int N>
using native_item = heddle::detail::item<native_team<N>>;

/// The objects of `group_local_memory` that one kernel has asked for so far.
struct local_objects {
  std::size_t bytes = 0;
};

struct item_context {
  std::byte* local = nullptr;        ///< the group's local memory: that of accessors first
  std::size_t accessor_bytes = 0;    ///< how much they take
  std::size_t local_bytes = 0;       ///< how much there is
  local_objects* objects = nullptr;  ///< the kernel's
  std::size_t writer = 0;            ///< tells items apart in a stream
  const void* item = nullptr;        ///< the nd_item, if the kernel has one
  int dimensions = 0;                ///< of that
};

HEDDLE_FN inline const item_context& running_item() {
  return *static_cast<const item_context*>(heddle::detail::cpu::item_context());
}

/// Whether any kernel of the program may ask for its context unannounced, as a local accessor or a stream announces.
/// Without the plug-in, a kernel that needs none vectorises only if it is given none.
extern bool program_asks_for_items;
template <class>
inline const bool note_that_program_asks_for_items = program_asks_for_items = true;

/// `running_item()` for a template of `T` that nothing announces.
template <class T>
HEDDLE_FN inline const item_context& running_item_for() {
  static_cast<void>(&note_that_program_asks_for_items<T>);
  return running_item();
}

/// Comes before each barrier and collective. SYCL has all items reach one, but its implementations let it go ahead
/// without those that have returned, and programs rely on that. The checker holds them to the rule.
HEDDLE_FN inline void excuse_returned_items() {
  if constexpr (!is_checked) heddle::detail::cpu::use_cuda_rules();
}

/// The checker sets each piece of local memory apart from the others, so that an overrun shows.
HEDDLE_FN inline std::byte* local_piece(std::size_t offset, [[maybe_unused]] std::size_t bytes) {
#ifdef HEDDLE_DETAIL_CHECKED
  return heddle::detail::check::local_argument(offset, bytes);
#else
  return running_item().local + offset;
#endif
}

}  // namespace sycl::detail
