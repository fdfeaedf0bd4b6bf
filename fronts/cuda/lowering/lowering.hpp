// The steps that turn a CUDA file's device half, as clang compiled it for a GPU, into part of its host half.
// plugin.cpp runs them in order.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace heddle::cuda_lowering {

using namespace llvm;

struct kernel {
  Function* stub;  ///< what host code calls
  std::string symbol;
  Function* function = nullptr;  ///< in the device half, until that is linked
  std::uint32_t max_threads = 1024;
  std::uint32_t dimensions = 1;  ///< how many of threadIdx's it reads
  std::uint32_t shared_bytes = 0;
  bool wants_own_launcher = true;
  bool spins = false;                       ///< it may wait for another block by other means than grid.sync()
  std::vector<std::uint32_t> parameters{};  ///< the offset and the size of each
};

/// One file.
struct unit {
  Module& host;
  std::unique_ptr<Module> device;
  bool is_relocatable;  ///< other files may use its device functions and variables
  bool is_checked;
  std::vector<kernel> kernels{};
  std::vector<GlobalVariable*> host_shadows{};  ///< what host code names device variables by
  SetVector<GlobalVariable*> shared_variables{};
  SetVector<GlobalVariable*> constant_variables{};
  std::vector<std::string> private_symbols{};  ///< external only until the halves are linked
  bool has_failed = false;

  void fail(const Twine& message, const Instruction* where = nullptr);
};

// registration.cpp
void take_registrations(unit& file);
void add_bodies_and_variable_table(unit& file);
void add_registrations(unit& file, StringRef library);

// retarget.cpp
void retarget(unit& file);
void simplify(unit& file);
void lower_instructions(unit& file);

// checks.cpp
void add_checks(unit& file);

// waiting.cpp
void lower_waiting(unit& file);

// variables.cpp
void lower_built_ins(unit& file);
void lower_shared_memory(unit& file);

// library.cpp. `library` is the bitcode of fronts/cuda/device.

bool library_defines(StringRef library, StringRef function, LLVMContext& context);
/// Defines the library's functions that `host` calls, as its own.
void link_library(Module& host, StringRef library);
/// A new launcher whose kernel calls `body` directly, which is what lets heddle's plug-in widen it.
Function* link_launcher(Module& host, StringRef library, std::uint32_t dimensions, Function& body);

// ir.cpp

/// Whether `value` calls the function `name` of heddle_cuda/primitives.h.
bool calls_primitive(const Value& value, StringRef name);
/// Calls a function by name, and declares it with the arguments' types if need be.
CallInst* call(IRBuilderBase& at, StringRef name, Type* result, ArrayRef<Value*> arguments = {});
/// `root` and every function of its module that it may come to call.
SetVector<Function*> reachable_from(Function& root);
/// The name that the source gives a function or variable.
std::string source_name(StringRef symbol);
Constant* text_constant(Module& m, StringRef text);

template <class T>
SmallVector<T*> all_in(Function& f) {
  SmallVector<T*> found;
  for (Instruction& i : instructions(f)) {
    if (auto* const one = dyn_cast<T>(&i)) found.push_back(one);
  }
  return found;
}

}  // namespace heddle::cuda_lowering
