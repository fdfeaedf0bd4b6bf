// The builder that the widening's parts share: it knows the wide form of each scalar value, and which lanes run.
#pragma once

#include "analysis/shapes.hpp"
#include "target.hpp"

namespace heddle::pass {

/// A varying scalar becomes a vector, and a varying struct or vector an aggregate of vectors. A strided value also has
/// lane 0's value as a scalar, and a uniform one only that. Lanes that are off may hold poison.
class lanes : public IRBuilder<> {
public:
  lanes(Function& wide, const pass::shapes& analysis, unsigned lane_count, pass::target processor);

  const pass::shapes& shapes;
  const unsigned count;
  const pass::target target;
  const DataLayout& layout;
  /// The running lanes as bits of an integer. It is 0 only around plain arithmetic.
  Value* mask;
  /// A variable for the lanes that earlier collectives went ahead without. It is null unless the file has
  /// `on_missed_meeting`.
  AllocaInst* awaited = nullptr;
  Function* on_missed_meeting = nullptr;

  // From a value of the scalar function to those of the wide one.
  Value* scalar_of(Value* value) const;
  Value* vector_of(Value* value);
  /// Whether a strided value's stride holds for the running lanes.
  Value* guard_of(const Value* value);
  bool has_vector(const Value* value) const { return vectors_.contains(value); }
  void set_scalar(const Value* value, Value* scalar) { scalars_[value] = scalar; }
  void set_vector(const Value* value, Value* vector) { vectors_[value] = vector; }
  void set_guard(const Value* value, Value* guard) { guards_[value] = guard; }

  /// Whether values of `type` can be widened.
  static bool can_hold(Type* type);
  Type* wide_type(Type* type) const;
  /// 0, `step`, 2 * `step` and so on.
  Constant* steps(Type* type, std::int64_t step = 1) const;
  /// `value + lane * stride`, for an integer or a pointer. `lane` may be a vector.
  Value* advance(Value* value, Value* lane, std::int64_t stride);

  Constant* all_lanes() { return Constant::getAllOnesValue(getIntNTy(count)); }
  bool all_run() { return mask == all_lanes(); }
  Value* as_vector(Value* bits) { return CreateBitCast(bits, wide_type(getInt1Ty())); }
  /// The running lanes in which a vector of booleans is true.
  Value* running_where(Value* truths);
  Value* first_running();
  Value* last_running();
  /// `chosen` in the lanes of `bits`, and `other` elsewhere.
  Value* blend(Value* bits, Value* chosen, Value* other);
  /// `vector` with `filler` in the lanes that are off.
  Value* pad(Value* vector, Constant* filler);
  /// Applies `f` to the corresponding vectors in two wide values.
  Value* map_vectors(Value* a, Value* b, function_ref<Value*(Value*, Value*)> f);
  /// Applies `f` to each run of `size` lanes of `vectors`, and joins the results.
  Value* map_parts(unsigned size, ArrayRef<Value*> vectors, function_ref<Value*(ArrayRef<Value*>)> f);

  BasicBlock* new_block(const Twine& name);
  /// Emits `condition ? likely() : otherwise()` as branches. Either may give null, if no one uses the result.
  Value* choose(Value* condition, function_ref<Value*()> likely, function_ref<Value*()> otherwise);

  /// A copy of `i` whose operands are `operand_for` the old ones.
  Instruction* copy(const Instruction& i, function_ref<Value*(Value*)> operand_for);
  /// `fresh`, or the constant that replaces it. A shuffle can then see that its pattern is constant.
  Value* folded(Instruction* fresh);
  /// Memory for one vector of `type`. Those of one type and number are the same.
  Value* scratch(Type* type, unsigned number);

private:
  Value* splat(Value* scalar);

  DenseMap<const Value*, Value*> scalars_, vectors_, guards_;
  DenseMap<std::pair<Type*, unsigned>, Value*> scratch_;
};

/// The fields or elements of a struct, array or vector; nothing for a scalar.
SmallVector<Type*> parts_of(Type* type);

}  // namespace heddle::pass
