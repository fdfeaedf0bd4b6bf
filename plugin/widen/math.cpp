// Calls of the math library.
//
//     %e = call float @expf(float %x)   %e = call <8 x float> @_ZGVdN8v_expf(<8 x float> %x)
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/VectorUtils.h>

#include "widen/elementary.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// A function with more calls than this of one math function keeps them as calls, to stay short.
constexpr std::ptrdiff_t most_expanded_calls = 32;

/// The C name of the `double` form of the function that `call` calls.
StringRef math_name_of(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !call.doesNotAccessMemory()) return {};
  if (callee->isIntrinsic()) return callee->getName().split('.').second.split('.').first;
  StringRef name = callee->getName();
  return !call.getType()->isFloatTy() || name.consume_back("f") ? name : StringRef{};
}

/// The minor version of glibc since which libmvec has the function, or 0.
unsigned libmvec_version_of(StringRef name) {
  if (is_contained({"cos", "exp", "log", "pow", "sin"}, name)) return 22;
  const bool is_later =
      is_contained({"acos",  "acosh", "asin",  "asinh", "atan",  "atan2", "atanh", "cbrt", "cosh", "erf", "erfc",
                    "exp10", "exp2",  "expm1", "hypot", "log10", "log1p", "log2",  "sinh", "tan",  "tanh"},
                   name);
  return is_later ? 35 : 0;
}

bool stays_scalar(const CallBase& call, unsigned argument) {
  return call.paramHasAttr(argument, Attribute::ImmArg) || (call.getIntrinsicID() == Intrinsic::powi && argument == 1);
}

/// The lanes in which `name` is an exponential function that gives 0, or null. Weights that vanish are common, and the
/// library would compute each of them apart.
Value* underflowing_lanes(lanes& wide, Value* argument, StringRef name) {
  const double bits_per_unit = StringSwitch<double>{name}.Case("exp", numbers::log2e).Case("exp2", 1).Default(0);
  if (bits_per_unit == 0) return nullptr;
  const fltSemantics& format = argument->getType()->getScalarType()->getFltSemantics();
  const int lowest_exponent = ilogb(APFloat::getSmallest(format));
  return wide.CreateFCmpOLT(argument, ConstantFP::get(argument->getType(), (lowest_exponent - 2) / bits_per_unit));
}

Value* call_libmvec(lanes& wide, StringRef name, SmallVector<Value*> arguments, Constant* easy) {
  Type* const type = easy->getType()->getScalarType();
  const unsigned size = wide.target.bits() / type->getScalarSizeInBits();
  const std::string symbol = (Twine{"_ZGV"} + Twine{"bde"[static_cast<int>(wide.target.level)]} + "N" + Twine{size} +
                              std::string(arguments.size(), 'v') + "_" + name + (type->isFloatTy() ? "f" : ""))
                                 .str();
  Type* const vector = FixedVectorType::get(type, size);
  FunctionCallee callee = wide.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, FunctionType::get(vector, SmallVector<Type*>(arguments.size(), vector), false));
  Value* const is_zero = underflowing_lanes(wide, arguments[0], name);
  if (is_zero != nullptr) arguments[0] = wide.CreateSelect(is_zero, easy, arguments[0]);
  Value* const results = wide.map_parts(size, arguments, [&](ArrayRef<Value*> parts) {
    CallInst* const result = wide.CreateCall(callee, parts);
    result->setDoesNotAccessMemory();
    result->setDoesNotThrow();
    return result;
  });
  return is_zero != nullptr ? wide.CreateSelect(is_zero, Constant::getNullValue(results->getType()), results) : results;
}

Value* widen_library_call(lanes& wide, CallBase& call, StringRef name) {
  // Garbage in a lane that is off would take a slow path.
  Constant* const easy = ConstantFP::get(wide.wide_type(call.getType()), name == "acosh" ? 2 : 0.5);
  SmallVector<Value*> arguments;
  for (Value* argument : call.args()) arguments.push_back(wide.blend(wide.mask, wide.vector_of(argument), easy));
  const auto is_nearby = [&](const User* user) {
    return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == call.getFunction();
  };
  if (!wide.target.is_avx512() || !has_elementary_form(name) ||
      count_if(call.getCalledFunction()->users(), is_nearby) > most_expanded_calls) {
    return call_libmvec(wide, name, arguments, easy);
  }
  return wide.map_parts(wide.target.bits() / call.getType()->getScalarSizeInBits(), arguments,
                        [&](ArrayRef<Value*> parts) { return emit_elementary(wide, name, parts); });
}

}  // namespace

StringRef libmvec_name_of(const CallBase& call) {
  const StringRef name = math_name_of(call);
  return libmvec_version_of(name) != 0 ? name : StringRef{};
}

bool has_vector_form(const CallBase& call, const shapes& shapes, const target& processor) {
  if (const unsigned version = libmvec_version_of(math_name_of(call))) {
    return version <= processor.glibc_minor && (call.getType()->isFloatTy() || call.getType()->isDoubleTy());
  }
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id) && id != Intrinsic::arithmetic_fence) return false;
  return all_of(seq(call.arg_size()),
                [&](unsigned k) { return !stays_scalar(call, k) || shapes.is_uniform(call.getArgOperand(k)); });
}

Value* widen_math(lanes& wide, CallBase& call) {
  if (const StringRef name = libmvec_name_of(call); !name.empty()) return widen_library_call(wide, call, name);
  SmallVector<Value*> arguments;
  for (const auto& [k, argument] : enumerate(call.args())) {
    arguments.push_back(stays_scalar(call, k) ? wide.scalar_of(argument) : wide.vector_of(argument));
  }
  CallInst* const result = wide.CreateIntrinsic(wide.wide_type(call.getType()), call.getIntrinsicID(), arguments);
  result->copyIRFlags(&call);
  return result;
}

}  // namespace heddle::pass
