#include <algorithm>
#include <charconv>
#include <heddle/interop/dlpack.hpp>

#include "host/backend.hpp"
#include "host/text.hpp"

namespace heddle::detail::dlpack {
namespace {

/// The values of DLDeviceType for a back end's kinds of memory; 0 where DLPack has none.
struct device_types {
  std::string_view backend;
  int device, pinned, managed;
};
constexpr int host_memory = 1;
constexpr device_types known_types[] = {{"cuda", 2, 3, 13}, {"hip", 10, 11, 0}, {"sycl", 14, 14, 14}};

device_types types_of(const device_impl& device) {
  for (const device_types& types : known_types) {
    if (types.backend == device.info.backend) return types;
  }
  return {{}, host_memory, host_memory, host_memory};
}

/// The 1 of "cuda:1", and 0 for "cpu".
int index_of(const device_impl& device) {
  const std::string& id = device.info.id;
  int index = 0;
  std::from_chars(id.data() + (id.find(':') + 1), id.data() + id.size(), index);
  return index;
}

std::string name_of(data_type type) {
  constexpr const char* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  return concat(type.code < 7 ? kinds[type.code] : concat("type code ", int{type.code}, " of "), int{type.bits},
                type.lanes == 1 ? "" : concat("x", type.lanes));
}

}  // namespace

void require_usable(const queue& q, location where, data_type found, data_type wanted, int rank, int wanted_rank,
                    bool is_aligned) {
  const auto refuse = [](errc code, const auto&... why) {
    throw error{code, concat("from_dlpack: the tensor", why...)};
  };
  if (found != wanted) refuse(errc::invalid_argument, " holds ", name_of(found), ", not ", name_of(wanted));
  if (rank != wanted_rank) refuse(errc::invalid_argument, " has ", rank, " dimensions, not ", wanted_rank);
  if (!is_aligned) refuse(errc::invalid_argument, "'s elements are not aligned as their type needs");

  const device_impl& device = access::impl(q)->device;
  const auto is_shared = [&](const device_types& types) {
    return where.type != types.device && (where.type == types.pinned || where.type == types.managed);
  };
  const device_types own = types_of(device);
  if ((where.type == own.device && where.index == index_of(device)) || is_shared(own)) return;
  if (device.traits.reaches_host_memory && std::ranges::any_of(known_types, is_shared)) return;
  refuse(errc::wrong_device, " is on DLPack's device (", where.type, ", ", where.index, "), which ", device.info.id,
         " cannot reach");
}

location location_of(const allocation& memory) {
  const device_impl* const device = memory.device();
  if (device == nullptr) throw error{errc::invalid_argument, "to_dlpack: this buffer was never made for a queue"};
  const device_types types = types_of(*device);
  const int type = memory.kind() == memory_kind::pinned                          ? types.pinned
                   : memory.kind() == memory_kind::managed && types.managed != 0 ? types.managed
                                                                                 : types.device;
  return {type, type == types.device ? index_of(*device) : 0};
}

}  // namespace heddle::detail::dlpack
