#include "runtime.hpp"

namespace sycl {
namespace detail {

/// A list, with the latest setting first.
struct constant_table {
  const void* id;
  const void* value;
  const constant_table* earlier;
  std::shared_ptr<const void> value_owner, earlier_owner;
};

// Kernels call it, so it uses no inline function of C++'s library: the linker might pick a checked file's copy.
const void* find_constant(const constant_table* table, const void* id) noexcept {
  while (table != nullptr && table->id != id) table = table->earlier;
  return table != nullptr ? table->value : nullptr;
}

}  // namespace detail

void handler::set_constant(const void* id, const std::shared_ptr<const void>& value) {
  if (impl_.command->work) detail::throw_error(errc::invalid, "set a specialization constant before the kernel's call");
  std::shared_ptr<const detail::constant_table>& table = impl_.command->constants;
  table = std::make_shared<detail::constant_table>(detail::constant_table{id, value.get(), table.get(), value, table});
}

kernel_handler handler::constants() const {
  return detail::inside::make<kernel_handler>(impl_.command->constants.get());
}

}  // namespace sycl
