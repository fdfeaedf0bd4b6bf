// Each function looks up the nearest entry of a table that fills two registers, and goes on by Taylor's series.
#include "widen/elementary.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <cmath>
#include <numbers>

namespace heddle::pass {
namespace {

/// For the constants, which need more bits than a double has.
using real = long double;
constexpr real ln2 = std::numbers::ln2_v<real>, ln10 = std::numbers::ln10_v<real>;

/// The sum of two numbers, of which `low` is far smaller.
template <class T>
struct double_word {
  T high, low;
};

class elementary {
public:
  elementary(IRBuilder<>& builder, Type* vector)
      : b_{builder},
        type_{cast<FixedVectorType>(vector)},
        is_float_{vector->getScalarType()->isFloatTy()},
        digits_{is_float_ ? 24 : 53},
        entries_{is_float_ ? 32 : 16} {}

  /// The base is e^`unit`. `low` is a correction to `x`, or null.
  Value* exp(real unit, Value* x, Value* low = nullptr) {
    // x = n log(2) + r, where n is a multiple of 1 / entries. Adding `rounder` leaves that multiple in the low bits.
    Value* const rounder = constant(std::ldexp(1.5L, digits_ - 1) / entries_);
    Value* const index = fenced(fma(x, constant(unit / ln2), rounder));
    Value* const n = b_.CreateFSub(index, rounder);
    const auto [step, step_low] = split(-ln2 / unit);
    Value* r = fma(n, constant(step), x);
    if (low != nullptr) r = b_.CreateFAdd(fenced(r), fma(n, constant(step_low), low));
    else if (step_low != 0) r = fma(n, constant(step_low), fenced(r));

    const auto term = [&](int k) { return std::pow(unit, k) / std::tgamma(k + 1.0L); };
    Value* const growth = b_.CreateFMul(series(r, 1, is_float_ ? 3 : 7, term), r);
    const auto power = look_up(as_integers(index), [&](int j) { return split(std::exp2(real(j) / entries_)); });
    Value* const fraction = b_.CreateFAdd(power.high, fenced(fma(power.high, growth, power.low)));
    Value* const result = for_all_lanes(Intrinsic::x86_avx512_mask_scalef_ps_512,
                                        Intrinsic::x86_avx512_mask_scalef_pd_512, {fraction, n});

    const real limit = (is_float_ ? 151 : 1076) * ln2 / unit;
    return b_.CreateSelect(b_.CreateFCmpOGT(x, constant(limit)), constant(HUGE_VALL),
                           b_.CreateSelect(b_.CreateFCmpOLT(x, constant(-limit)), constant(0), result));
  }

  /// The base is e^`unit`.
  Value* log(real unit, Value* x) {
    const auto [known, r] = reduce_for_log(unit, x);
    Value* const rest = series(r, 2, is_float_ ? 5 : 13, [&](int k) { return log_term(k) / unit; });
    Value* const small = fenced(fma(b_.CreateFMul(r, r), rest, known.low));
    return b_.CreateFAdd(known.high, fenced(fma(r, constant(1 / unit), small)));
  }

  Value* pow(Value* x, Value* y) {
    Value* const base = b_.CreateUnaryIntrinsic(Intrinsic::fabs, x);
    const auto [high, low] = precise_log(base);
    Value* const product = fenced(b_.CreateFMul(y, high));
    Value* const power = exp(1, product, fma(y, low, fenced(fma(y, high, b_.CreateFNeg(product)))));
    Value* const is_one = b_.CreateOr(b_.CreateFCmpOEQ(y, constant(0)), b_.CreateFCmpOEQ(base, constant(1)));
    Value* const magnitude = b_.CreateSelect(is_one, constant(1), power);

    const auto is_whole = [&](Value* v) { return b_.CreateFCmpOEQ(b_.CreateUnaryIntrinsic(Intrinsic::trunc, v), v); };
    Value* const whole = is_whole(y);
    Value* const is_odd = b_.CreateAnd(whole, b_.CreateNot(is_whole(b_.CreateFMul(y, constant(0.5)))));
    Value* const is_undefined = b_.CreateAnd(b_.createIsFPClass(x, fcNegNormal | fcNegSubnormal), b_.CreateNot(whole));
    return b_.CreateSelect(
        is_undefined, ConstantFP::getNaN(type_),
        b_.CreateSelect(is_odd, b_.CreateBinaryIntrinsic(Intrinsic::copysign, magnitude, x), magnitude));
  }

private:
  /// log(x) = `known` + log(1 + `r`). Both `known.high` and `r` are exact, and |r| < 1 / entries.
  struct reduced {
    double_word<Value*> known;
    Value* r;
  };

  /// Zero, infinity and negative numbers need no test: the instructions give the exponent -inf or inf, or a NaN.
  reduced reduce_for_log(real unit, Value* x) {
    Value* const from_1_to_2_or_nan = b_.getInt32(0b1100);
    Value* const fraction = for_all_lanes(Intrinsic::x86_avx512_mask_getmant_ps_512,
                                          Intrinsic::x86_avx512_mask_getmant_pd_512, {x, from_1_to_2_or_nan});
    Value* const exponent =
        for_all_lanes(Intrinsic::x86_avx512_mask_getexp_ps_512, Intrinsic::x86_avx512_mask_getexp_pd_512, {x});
    Value* const index = b_.CreateLShr(as_integers(fraction), digits_ - 1 - Log2_32(entries_));

    // So short that its product with a fraction, less 1, is exact. The first is 1 and the last 1/2, so that nothing
    // cancels where x is near 1.
    const auto inverse = [&](int j) {
      if (j == 0) return 1.0L;
      if (j == entries_ - 1) return 0.5L;
      const real middle = 1 + (j + 0.5L) / entries_;
      return std::round(2 * entries_ / middle) / (2 * entries_);
    };
    // The high parts leave room for any exponent.
    const auto minus_log = [&](real of) {
      const real value = -std::log(of) / unit, scale = std::ldexp(1.0L, is_float_ ? 16 : 42);
      return double_word<real>{std::floor(value * scale) / scale, value - std::floor(value * scale) / scale};
    };
    const double_word<real> two = minus_log(0.5);
    auto known = look_up(index, [&](int j) {
      if (j < entries_ / 2) return minus_log(inverse(j));
      const double_word<real> of_half = minus_log(2 * inverse(j));
      return double_word<real>{two.high + of_half.high, two.low + of_half.low};
    });
    known.high = fenced(fma(exponent, constant(two.high), known.high));
    if (two.low != 0) known.low = fenced(fma(exponent, constant(two.low), known.low));
    return {known, fenced(fma(fraction, permute(index, inverse), constant(-1)))};
  }

  /// The natural logarithm with ten more bits.
  double_word<Value*> precise_log(Value* x) {
    const auto [known, r] = reduce_for_log(1, x);
    const auto linear = exact_sum(known.high, r);
    Value* const half = b_.CreateFMul(r, constant(-0.5));
    Value* const quadratic = fenced(fma(half, r, linear.high));
    Value* const lost = fenced(fma(half, r, fenced(b_.CreateFSub(linear.high, quadratic))));
    Value* const cube = b_.CreateFMul(b_.CreateFMul(r, r), r);
    Value* const low = b_.CreateFAdd(b_.CreateFAdd(known.low, linear.low), lost);
    const auto sum = exact_sum(quadratic, fenced(fma(cube, series(r, 3, is_float_ ? 6 : 15, log_term), low)));
    return {b_.CreateSelect(b_.CreateFCmpUNO(sum.high, sum.high), known.high, sum.high), sum.low};  // at 0 and inf
  }

  static real log_term(int k) { return (k % 2 != 0 ? 1.0L : -1.0L) / k; }

  /// `term(first) + term(first + 1) * x + ...`
  Value* series(Value* x, int first, int last, function_ref<real(int)> term) {
    Value* sum = constant(term(last));
    for (int k = last - 1; k >= first; --k) sum = fma(sum, x, constant(term(k)));
    return sum;
  }

  /// `large` must be a multiple of the last place of `small`.
  double_word<Value*> exact_sum(Value* large, Value* small) {
    Value* const sum = fenced(b_.CreateFAdd(large, small));
    return {sum, fenced(b_.CreateFAdd(fenced(b_.CreateFSub(large, sum)), small))};
  }

  double_word<real> split(real value) const {
    const real high = is_float_ ? real{static_cast<float>(value)} : real{static_cast<double>(value)};
    return {high, value - high};
  }

  /// Only the low bits of `index` count.
  Value* permute(Value* index, function_ref<real(int)> entry) {
    const auto from = [&](int first) {
      SmallVector<Constant*, 16> values;
      for (const int j : seq(first, first + entries_ / 2)) values.push_back(constant(entry(j))->getSplatValue());
      return ConstantVector::get(values);
    };
    return b_.CreateIntrinsic(
        type_, is_float_ ? Intrinsic::x86_avx512_vpermi2var_ps_512 : Intrinsic::x86_avx512_vpermi2var_pd_512,
        {from(0), index, from(entries_ / 2)});
  }

  double_word<Value*> look_up(Value* index, function_ref<double_word<real>(int)> entry) {
    return {permute(index, [&](int j) { return entry(j).high; }), permute(index, [&](int j) { return entry(j).low; })};
  }

  /// Calls an intrinsic that has a mask and a rounding mode.
  Value* for_all_lanes(Intrinsic::ID of_floats, Intrinsic::ID of_doubles, SmallVector<Value*> arguments) {
    Value* const current_rounding = b_.getInt32(4);
    arguments.append({constant(0), Constant::getAllOnesValue(b_.getIntNTy(type_->getNumElements())), current_rounding});
    return b_.CreateIntrinsic(type_, is_float_ ? of_floats : of_doubles, arguments);
  }

  Constant* constant(real value) const { return ConstantFP::get(type_, static_cast<double>(value)); }
  Value* as_integers(Value* x) { return b_.CreateBitCast(x, VectorType::getInteger(type_)); }
  Value* fma(Value* x, Value* y, Value* z) { return b_.CreateIntrinsic(type_, Intrinsic::fma, {x, y, z}); }
  /// Keeps -ffast-math from regrouping across `x`.
  Value* fenced(Value* x) { return b_.CreateArithmeticFence(x, type_); }

  IRBuilder<>& b_;
  FixedVectorType* type_;
  bool is_float_;
  int digits_, entries_;
};

}  // namespace

bool has_elementary_form(StringRef name) { return is_contained({"exp", "exp2", "log", "log2", "log10", "pow"}, name); }

Value* emit_elementary(IRBuilder<>& builder, StringRef name, ArrayRef<Value*> arguments) {
  elementary functions{builder, arguments[0]->getType()};
  if (name == "pow") return functions.pow(arguments[0], arguments[1]);
  const real unit = StringSwitch<real>{name}.EndsWith("2", ln2).EndsWith("10", ln10).Default(1);
  return name.starts_with("exp") ? functions.exp(unit, arguments[0]) : functions.log(unit, arguments[0]);
}

}  // namespace heddle::pass
