// The means for one-line compile errors, and those for a kernel that is launched in the wrong form.
#pragma once

#include <heddle/core/macros.hpp>

// `= delete` with a reason, as in C++26, for members of templates. g++ 12 prints a function's constraints in its error.
#if defined(__clang__) && defined(__cpp_deleted_function) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_CXX26(...)                                                              \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++26-extensions\"") \
      __VA_ARGS__ _Pragma("clang diagnostic pop")
#define HEDDLE_DETAIL_DELETED(reason) HEDDLE_DETAIL_CXX26(= delete (reason))
#else
#define HEDDLE_DETAIL_DELETED(reason) requires(::heddle::detail::because(reason)) = delete
#endif

namespace heddle::detail {

constexpr bool because(const char*) { return true; }

/// Lets a static_assert wait until its template is used.
template <class...>
inline constexpr bool never = false;

enum class kernel_form { flat, item, group };

/// A kernel's body may betray the mistake many times over, but a file instantiates this class only once.
template <kernel_form Launched>
struct wrong_launch {
  static_assert(Launched != kernel_form::flat,
                "heddle: a kernel on a range gets only an id: launch this one on a heddle::grid, with parallel_for if "
                "it takes an item, or with parallel_for_work_group if it takes a group");
  static_assert(Launched != kernel_form::item,
                "heddle: this is a group-form kernel: launch it with parallel_for_work_group");
  static_assert(Launched != kernel_form::group,
                "heddle: a group has no item ids: ask the item of a parallel_for_work_item, or launch an item-form "
                "kernel with parallel_for");
};

/// `Late` is any template parameter of the caller's, to put the error off until the caller is used.
template <kernel_form Launched, class... Late>
HEDDLE_DETAIL_FN void refuse_launch() {
  [[maybe_unused]] const wrong_launch<Launched> error;
}

}  // namespace heddle::detail

/// Declares a member that only another form's argument has. Its plausible result keeps further errors from following.
#define HEDDLE_DETAIL_OTHER_FORMS_MEMBER(launched, result, name) \
  template <class... Anything>                                   \
  HEDDLE_DETAIL_FN result name(const Anything&...) const {       \
    refuse_launch<kernel_form::launched, Anything...>();         \
    return result();                                             \
  }
