// How each value differs between the items that compute it together.
//
//     %x = add i32 %first, %lane        stride 1
//     %i = zext i32 %x to i64           stride 1, guarded: unless %x wraps between two lanes
//     %p = getelementptr float, %a, %i  stride 4, guarded
//     %v = load float, ptr %p           varying
//     %n = load i32, ptr %a             uniform
#pragma once

#include "analysis/schedule.hpp"

namespace heddle::pass {

struct shape {
  enum class kind { unknown, strided, varying };

  kind is = kind::unknown;
  /// Lane `l` holds lane 0's value plus `l * stride`, in wrapping arithmetic.
  std::int64_t stride = 0;
  /// Low bits of lane 0's value that are known to be zero.
  unsigned zeros = 0;
  /// The stride holds only if a test at run time says so.
  bool guarded = false;
  /// The stride also holds if the values are read as signed numbers.
  bool no_signed_wrap = false;

  static shape uniform() { return {kind::strided, 0, 0, false, true}; }
  static shape varying() { return {kind::varying}; }

  bool is_strided() const { return is == kind::strided; }
  bool is_exact() const { return is_strided() && !guarded; }
  bool is_uniform() const { return is_exact() && stride == 0; }
  bool operator==(const shape&) const = default;
};

inline bool is_disjoint_or(const Instruction& i) {
  return isa<PossiblyDisjointInst>(i) && cast<PossiblyDisjointInst>(i).isDisjoint();
}

class shapes {
public:
  /// Between `lanes` lanes in lockstep, whose numbers `lane` holds. Variables are shared by the lanes.
  shapes(Function& f, const Argument& lane, unsigned lanes);
  /// Between the items of a group, which differ in `ids`. Each has its own variables, and nothing is strided.
  shapes(Function& f, ArrayRef<const Argument*> ids);

  /// 0 between the items of a group.
  unsigned lanes() const { return lanes_; }

  shape of(const Value* value) const;
  bool is_uniform(const Value* value) const { return of(value).is_uniform(); }

  const pass::schedule& schedule() const { return schedule_; }
  pass::schedule& schedule() { return schedule_; }

  /// Whether `i` keeps its first operand's stride only while that does not wrap between lanes: an extension, a right
  /// shift or a mask.
  static bool is_wrap_sensitive(const Instruction& i);
  /// Whether the guard of such an instruction must be tested, or follows from its operand's.
  bool needs_test(const Instruction& i) const;

private:
  void solve();
  shape compute(const Instruction& i) const;
  shape of_phi(const PHINode& phi) const;
  shape of_call(const CallBase& call) const;
  shape of_arithmetic(const Instruction& i) const;
  shape of_address(const GetElementPtrInst& address) const;
  shape of_wrap_sensitive(const Instruction& i) const;
  shape of_comparison(const ICmpInst& compare) const;
  /// With the low zeros of a uniform value filled in, which takes time.
  shape with_zeros(const Value* value) const;
  /// How many low bits hold the differences between lanes.
  unsigned span_bits(const shape& s) const;
  /// Whether the lanes agree in all higher bits than those.
  bool is_aligned(const shape& s, const Type* type) const;

  bool in_lockstep() const { return lanes_ != 0; }

  const DataLayout& layout_;
  unsigned lanes_ = 0;
  pass::schedule schedule_;
  DenseMap<const Value*, shape> shapes_;
};

}  // namespace heddle::pass
