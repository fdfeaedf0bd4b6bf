// The wide form of each kind of instruction. Each function gives the vector result, if there is one.
#pragma once

#include "widen/lanes.hpp"

namespace heddle::pass {

/// Emits any instruction but a phi, a branch, a load or a store, and records its wide forms.
void widen_operation(lanes& wide, Instruction& i);

/// Runs `i` once for each running lane, lowest first. Any instruction can be widened so.
Value* replicate(lanes& wide, Instruction& i);
/// Emits a loop over the running lanes, which gives `body` each one's number and its own `value`.
void for_each_lane(lanes& wide, Value* value, function_ref<void(Value* lane, Value* own)> body);

/// A shuffle or a ballot. The result is a scalar if it is uniform.
Value* widen_collective(lanes& wide, CallBase& call);
/// Lanes in lockstep have nothing to wait for, so this at most notes who is absent.
void widen_arrival(lanes& wide, CallBase& call);

Value* widen_atomic(lanes& wide, AtomicRMWInst& atomic);

Value* widen_division(lanes& wide, BinaryOperator& division);

/// The C name of the `double` form of what `call` calls, if glibc's vector math library has it; otherwise nothing.
StringRef libmvec_name_of(const CallBase& call);
/// Whether `call` has a vector form: an instruction, or a function of the vector math library.
bool has_vector_form(const CallBase& call, const shapes& shapes, const target& processor);
Value* widen_math(lanes& wide, CallBase& call);

/// How the lanes' loads or stores are made.
enum class access_kind {
  uniform,      ///< all lanes have one address
  consecutive,  ///< one vector access, forwards or backwards
  interleaved,  ///< a field of small structs, side by side; see widen/records.hpp
  indexed,      ///< a gather or a scatter, unless the addresses turn out to be consecutive
  replicated,
};
access_kind kind_of_access(const Instruction& access, const shapes& shapes, const target& processor);

/// Emits a load or a store by itself, and records the value.
void widen_access(lanes& wide, Instruction& access);

Value* access_consecutive(lanes& wide, Instruction& access, Value* lane_zero, bool backwards = false);
/// For a consecutive access of so many `bytes` from `first` on.
void prefetch_ahead(lanes& wide, Instruction& access, Value* first, std::int64_t bytes);
/// Whether an indexed access is worth testing at run time for a cheaper form.
bool may_be_consecutive(const Instruction& access, const shapes& shapes);
/// Whether the program's data choose the lanes' addresses. Otherwise these follow from the ids.
bool depends_on_data(const Value* address, const shapes& shapes, unsigned depth = 0);
Value* access_indexed(lanes& wide, Instruction& access);

}  // namespace heddle::pass
