// Why a kernel cannot be launched with its arguments, as one error that says what to write.
#pragma once

#include <heddle/backend/cpu/fibers/backend.hpp>
#include <heddle/backend/cpu/loops/backend.hpp>
#include <heddle/kernel/group_form.hpp>
#include <heddle/kernel/item_form.hpp>
#include <heddle/launch/arguments.hpp>

namespace heddle::detail {

template <class Arg>
concept kernel_argument = argument_traits<Arg>::is_valid;

/// Whether the kernel and its arguments can reach a device at all.
template <kernel_form Form, class Kernel, class... Args>
concept launchable =
    std::is_class_v<Kernel> && copies_to_device<Kernel> &&
    (... && (kernel_argument<Args> && !(Form == kernel_form::flat && argument_traits<Args>::needs_group)));

template <class Arg>
void explain_argument() {
  if constexpr (kernel_argument<Arg>) {
    return;
  } else if constexpr (std::is_array_v<Arg>) {
    static_assert(never<Arg>, "heddle: a plain array is not copied to a kernel: pass a std::array, or q.upload(array)");
  } else if constexpr (requires(const Arg& c) {
                         requires concepts::device_copyable<std::remove_cvref_t<decltype(*c.begin())>>;
                       }) {
    static_assert(never<Arg>,
                  "heddle: a kernel argument must be trivially copyable: for a container, pass q.upload(container)");
  } else if constexpr (requires(const Arg& c) { c.begin(); }) {
    static_assert(never<Arg>,
                  "heddle: this container's elements are not trivially copyable: for buffers, pass a std::array of "
                  "their view()s");
  } else if constexpr (!std::is_copy_constructible_v<Arg>) {
    static_assert(
        never<Arg>,
        "heddle: this argument owns what it holds, as a struct of buffers does: pass a struct of their view()s");
  } else if constexpr (requires { std::tuple_size<Arg>::value; }) {
    static_assert(never<Arg>,
                  "heddle: std::tuple and std::pair are not trivially copyable: pass the members one by one, or in a "
                  "plain struct");
  } else {
    static_assert(never<Arg>,
                  "heddle: a kernel argument is copied as bytes, so neither it nor a member may have its own copy "
                  "constructor, assignment or destructor, or a virtual function: default them, and hold views in place "
                  "of containers");
  }
}

template <class Kernel, class... Args>
void explain_unlaunchable() {
  if constexpr (!std::is_class_v<Kernel>) {
    static_assert(never<Kernel>, "heddle: a function is not a kernel: call it from a HEDDLE_LAMBDA or a struct");
  } else if constexpr (!copies_to_device<Kernel>) {
    static_assert(never<Kernel>,
                  "heddle: all that a kernel holds or captures must be trivially copyable, unlike a std::tuple or a "
                  "type with its own copy constructor: in place of a container, "
                  "give it a buffer's view()");
  } else if constexpr (!(... && kernel_argument<Args>)) {
    (..., explain_argument<Args>());
  } else {
    static_assert(never<Kernel>, "heddle: a flat kernel has no groups, so no local memory: launch it on a grid");
  }
}

template <class Kernel, class First, class... Args>
concept callable_with =
    requires(Kernel& kernel, First& first, Args&&... args) { kernel(first, static_cast<Args&&>(args)...); };

/// A kernel that has a last resort, which a call reaches only if it fits none of the kernel's own parameter lists.
template <class Kernel>
struct with_last_resort : Kernel {
  using function = with_last_resort* (*)(...);
  operator function() const;
};

/// Not the same as uncallable, which to clang 19 includes a lambda with an error in its body.
template <class Kernel, class First, class... Args>
concept signature_mismatch =
    !std::is_final_v<Kernel> && requires(const with_last_resort<Kernel>& kernel, First& first, Args&&... args) {
      { kernel(first, static_cast<Args&&>(args)...) } -> std::same_as<with_last_resort<Kernel>*>;
    };

template <class T, int N>
view<T, N> writable(view<const T, N>);
template <class T>
T writable(T);

/// Finds the one change that would make the call fit. `Args` are the arguments as the kernel receives them.
template <kernel_form Form, class Kernel, class First, class... Args>
HEDDLE_DETAIL_FN void explain_mismatch() {
  using size = shape<range<First::dimensions>>;
  using an_item = item<team<cpu::fiber_backend<cpu::default_width>, size>>;
  using a_group = work_group<team<cpu::loop_backend<cpu::default_width>, size>>;
  if constexpr (callable_with<Kernel, First, Args...>) {
    static_assert(never<Kernel>, "heddle: all items share one kernel: declare its call operator const, not mutable");
  } else if constexpr (callable_with<Kernel, First, decltype(detail::writable(std::declval<Args>()))...>) {
    static_assert(never<Kernel>,
                  "heddle: this kernel takes a view<T> of const memory: take a view<const T>, or pass memory that is "
                  "not const");
  } else if constexpr (callable_with<Kernel, id<1>, Args...> || callable_with<Kernel, id<2>, Args...> ||
                       callable_with<Kernel, id<3>, Args...>) {
    static_assert(Form != kernel_form::flat,
                  "heddle: this kernel takes an id of other dimensions: launch it on a range of as many dimensions");
    static_assert(Form == kernel_form::flat,
                  "heddle: this kernel takes an id, not an item or a group: launch it with parallel_for on a range");
  } else if constexpr (callable_with<Kernel, an_item, Args...> || callable_with<Kernel, a_group, Args...>) {
    refuse_launch<Form>();
  } else {
    static_assert(never<Kernel>,
                  "heddle: give the kernel one parameter for its id, item or group, then one for each argument, by "
                  "value: a buffer<T, N> arrives as a view<T, N>, and local_memory as a pointer or a view");
  }
}

}  // namespace heddle::detail
