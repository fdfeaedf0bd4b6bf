// SYCL's kernel forms as heddle's: a range is a flat launch, an nd_range one in the item form, and a hierarchical
// kernel runs once for each group.
#pragma once

#include <sycl/kernel/nd_item.hpp>
#include <sycl/kernel/specialization.hpp>
#include <sycl/launch/attributes.hpp>

namespace sycl::detail {

/// What a command group has set up for its kernel.
struct kernel_resources {
  std::size_t accessor_bytes = 0;  ///< of local memory
  std::size_t local_bytes = 0;     ///< all that a group can have
  bool needs_context = false;
};

/// As in SYCL, a kernel is copied bit by bit, whatever its constructors would do.
template <class Kernel>
class bitwise_copy {
public:
  explicit bitwise_copy(const Kernel& kernel) {
    __builtin_memcpy(bytes_, static_cast<const void*>(&kernel), sizeof kernel);
  }
  HEDDLE_FN const Kernel& get() const { return *reinterpret_cast<const Kernel*>(bytes_); }

private:
  alignas(Kernel) std::byte bytes_[sizeof(Kernel)];
};

template <class Kernel>
  requires std::is_trivially_copyable_v<Kernel>
class bitwise_copy<Kernel> {
public:
  explicit bitwise_copy(const Kernel& kernel) : kernel_{kernel} {}
  HEDDLE_FN const Kernel& get() const { return kernel_; }

private:
  Kernel kernel_;
};

template <class Kernel, class... Args>
concept kernel_taking =
    std::is_invocable_v<const Kernel&, Args&...> || std::is_invocable_v<const Kernel&, Args&..., kernel_handler>;

/// A kernel as the device has it. A call adds the kernel_handler, if the kernel takes one.
template <class Kernel>
struct device_kernel {
  bitwise_copy<Kernel> kernel;
  kernel_handler constants;

  /// It is empty for arguments that do not fit, so that its caller's assertion is the only error.
  template <class Position, class... Reducers>
  HEDDLE_FN void operator()(Position position, Reducers&... reducers) const {
    if constexpr (std::is_invocable_v<const Kernel&, Position&, Reducers&...>) kernel.get()(position, reducers...);
    else if constexpr (kernel_taking<Kernel, Position, Reducers...>) kernel.get()(position, reducers..., constants);
  }
};

template <class Name, class Kernel>
using name_or = std::conditional_t<std::is_void_v<Name>, Kernel, Name>;

/// `body`, which reports and profiles call by the kernel's name, or else by its type.
template <class Name, class Kernel, class Body>
heddle::detail::named_kernel<Body> with_name(const Body& body) {
  return {heddle::detail::kernel_signature<name_or<Name, Kernel>>(), body};
}

template <class Kernel>
inline local_objects local_objects_of;

/// The request for local memory. A CPU has it all at no cost, whereas the checker makes each piece when it is used.
inline auto local_memory_for(const kernel_resources& resources) {
  return heddle::local_memory<std::byte>(is_checked ? 1 : resources.local_bytes);
}

template <class Kernel>
HEDDLE_FN inline item_context context_for(const kernel_resources& resources, std::byte* local, std::size_t writer) {
  return {local, resources.accessor_bytes, resources.local_bytes, &local_objects_of<Kernel>, writer};
}

/// Calls a kernel on a range as one of its items.
template <int N, class Kernel, bool HasOffset = false>
struct range_kernel {
  device_kernel<Kernel> kernel;
  range<N> extents;
  id<N> offset{};

  template <class... Reducers>
  HEDDLE_FN void operator()(const heddle::id<N>& position, Reducers&... reducers) const {
    const id<N> first = HasOffset ? offset : id<N>{};
    using argument = item<N, kernel_taking<Kernel, item<N>, Reducers...>>;
    static_assert(kernel_taking<Kernel, argument, Reducers...>,
                  "heddle: a kernel on a range is not mutable, and takes an item or an id of as many dimensions, "
                  "then a reference for each reduction");
    const auto own = inside::make<argument>(tuple_cast<id<N>>(position) + first, extents, first);
    [[maybe_unused]] item_context context{.writer = own.get_linear_id()};
    if constexpr (!std::is_trivially_copyable_v<Kernel>) heddle::detail::cpu::set_item_context(&context);
    kernel(argument{own}, reducers...);
  }
};

/// Calls a kernel on an nd_range as one of its items. `Width` is a number or a constant.
template <int N, class Kernel, class Width>
struct nd_range_kernel {
  device_kernel<Kernel> kernel;
  id<N> offset;
  kernel_resources resources;
  Width width;

  template <class Item, class... Reducers>
  HEDDLE_FN void operator()(const Item& native, heddle::view<std::byte> local, Reducers&... reducers) const {
    static_assert(kernel_taking<Kernel, nd_item<N>, Reducers...>,
                  "heddle: a kernel on an nd_range is not mutable, and takes an nd_item of as many dimensions, "
                  "then a reference for each reduction");
    const work_item<N> position{native, offset, width, false};
    heddle::detail::slot<nd_item<N>> own;
    heddle::detail::slot<item_context> context;
#ifndef HEDDLE_DETAIL_PASS  // which turns the context into plain values
    if (resources.needs_context)
#endif
    {
      own.value = inside::make<nd_item<N>>(position);
      context.value = context_for<Kernel>(resources, local.data(), native.get_global_linear_id());
      context.value.item = &own.value;
      context.value.dimensions = N;
      heddle::detail::cpu::set_item_context(&context.value);
    }
    kernel(inside::make<nd_item<N>>(position), reducers...);
  }
};

template <int N>
auto grid_of(const nd_range<N>& items, bool is_cooperative = false) {
  return heddle::grid{tuple_cast<heddle::range<N>>(items.get_group_range()),
                      tuple_cast<heddle::range<N>>(items.get_local_range()), heddle::sub_group_size<native_width>,
                      heddle::detail::cooperative_option{is_cooperative}};
}

/// Calls a hierarchical kernel for one group. Its variables are then shared by the items, as SYCL has it.
template <int N, class Kernel>
struct hierarchical_kernel {
  device_kernel<Kernel> kernel;
  native_shape<N> shape;
  kernel_resources resources;

  template <class Caller>
  HEDDLE_FN void operator()(const Caller& caller, heddle::view<std::byte> local) const {
    if constexpr (is_checked) {
      if (caller.get_local_linear_id() == 0) run(caller.get_group(), local.data());
    } else {
      run(caller, local.data());
    }
  }

  template <class Position>
  HEDDLE_FN void run(const Position& position, std::byte* local) const {
    static_assert(kernel_taking<Kernel, group<N>>,
                  "heddle: a hierarchical kernel is not mutable, and takes a group of as many dimensions");
    const heddle::detail::item_group<native_team<N>> native{
        {{}, shape}, position.get_group_id(), position.get_group_range()};
    item_context context = context_for<Kernel>(resources, local, position.get_group_linear_id());
    heddle::detail::cpu::set_item_context(&context);
    kernel(inside::make<group<N>>(work_item<N>{{native, {}}, {}, native_width, true}));
  }
};

/// The checker needs the group's items to exist, though all but the first return at once.
template <class Name, int N, class Kernel>
void launch_hierarchical(const heddle::queue& q, const nd_range<N>& items, const hierarchical_kernel<N, Kernel>& body) {
  if constexpr (is_checked) {
    q.parallel_for(grid_of(items), with_name<Name, Kernel>(body), local_memory_for(body.resources));
  } else {
    q.parallel_for_work_group(grid_of(items), with_name<Name, Kernel>(body), local_memory_for(body.resources));
  }
}

}  // namespace sycl::detail
