// The wide form of each kind of instruction. Each function gives the vector result, if there is one.
#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

#include "widen/lanes.hpp"

namespace heddle::pass {

/// Emits any instruction but a phi, a branch, a load or a store, and records its wide forms.
void widen_operation(lanes& wide, Instruction& i);

/// Runs `i` once for each running lane, lowest first. Any instruction can be widened so.
Value* replicate(lanes& wide, Instruction& i);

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
  interleaved,  ///< a few vector accesses and shuffles, for the fields of small structs
  indexed,      ///< a gather or a scatter, unless the addresses turn out to be consecutive
  replicated,
};
access_kind kind_of_access(const Instruction& access, const shapes& shapes, const target& processor);

Value* access_consecutive(lanes& wide, Instruction& access, Value* lane_zero, bool backwards = false);
/// Whether an indexed access is worth testing at run time for a cheaper form.
bool may_be_consecutive(const Instruction& access, const shapes& shapes);
Value* access_indexed(lanes& wide, Instruction& access);

/// Emits loads and stores, and records the values.
class memory_accesses {
public:
  memory_accesses(lanes& wide, ScalarEvolution& evolution) : wide_{wide}, evolution_{evolution} {}
  void widen(Instruction& access);

private:
  /// The access to each field of a struct, or null.
  using fields = SmallVector<Instruction*, 8>;

  fields find_fields(Instruction& first) const;
  Value* access_fields(Instruction& access, const fields& members);

  lanes& wide_;
  ScalarEvolution& evolution_;
  /// Stores that are emitted together, once the last of them is reached.
  DenseMap<Instruction*, fields> deferred_;
};

}  // namespace heddle::pass
