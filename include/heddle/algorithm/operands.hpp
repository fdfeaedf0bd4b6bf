// What the algorithms take, and the checks that come before anything is queued.
#pragma once

#include <heddle/host/queue.hpp>
#include <initializer_list>

namespace heddle::detail::algorithm {

/// A one-dimensional buffer or view.
template <class M>
concept sequence = buffer_or_view<M> && (std::remove_cvref_t<M>::dimensions == 1);
template <class M>
concept output = sequence<M> && writable_memory<M>;
template <class M, class T>
concept output_of = output<M> && std::same_as<value_of<M>, T>;

template <sequence M>
auto writing(const queue& q, M& m) {
  if constexpr (is_buffer<std::remove_cv_t<M>>) access::impl(m).require_usable_on(q);
  return view_of(m);
}
template <sequence M>
view<const value_of<M>> reading(const queue& q, M& m) {
  return algorithm::writing(q, m);
}

template <output M>
view<std::size_t> counting_in(const queue& q, M& count) {
  static_assert(output_of<M, std::size_t>,
                "heddle: a count may pass 2^32: give it a heddle::buffer<std::size_t>, or a view of one");
  if constexpr (output_of<M, std::size_t>) return algorithm::writing(q, count);
  else return {};
}

/// An argument of an algorithm, for the compiled checks.
struct operand {
  template <class T>
  operand(const char* role, view<T> elements, std::size_t needs)
      : name{role}, data{elements.data()}, size{elements.size()}, element_size{sizeof(T)}, needed{needs} {}

  const char* name;
  const void* data;
  std::size_t size, element_size;
  std::size_t needed;  ///< exactly so many elements of an input, and at least so many of an output
};

enum class in_place : bool { forbidden, allowed };

/// Throws errc::invalid_argument if a length is wrong, or if the needed part of an output overlaps another operand.
/// Working in place means that an output starts where an input does, with elements of the same size.
void check(const char* algorithm, std::initializer_list<operand> inputs, std::initializer_list<operand> outputs,
           in_place rule = in_place::forbidden);

/// Throws errc::invalid_argument if `count` of `what` are more than `most`.
void require_at_most(const char* algorithm, std::size_t count, const char* what, std::size_t most);

}  // namespace heddle::detail::algorithm
