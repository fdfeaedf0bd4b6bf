// How the host's half finds kernels and variables. clang's calls of NVIDIA's runtime give way to heddle's:
//
//     __cudaRegisterFunction(stub, "k")    ->    heddle_cuda_register_kernel(stub, "k", k.body, k.body.launch, ...)
//     __cudaRegisterVar(&shadow, "v")      ->    the shadow becomes the device's variable itself
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "device/launch.hpp"
#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

constexpr const char* variable_table = "heddle_cuda.variables";

std::string body_name(const kernel& k) { return k.symbol + ".body"; }

Function& start_function(Module& m, const Twine& name, ArrayRef<Type*> parameters, IRBuilder<>& at) {
  Function& f =
      *Function::Create(FunctionType::get(at.getVoidTy(), parameters, false), GlobalValue::ExternalLinkage, name, m);
  f.setUWTableKind(UWTableKind::Default);
  at.SetInsertPoint(ReturnInst::Create(m.getContext(), BasicBlock::Create(m.getContext(), "", &f)));
  return f;
}

/// void body(const void* arguments) { kernel(each of them); }
void add_body(unit& file, kernel& k) {
  const DataLayout& layout = file.device->getDataLayout();
  IRBuilder<> at{file.device->getContext()};
  Function& body = start_function(*file.device, body_name(k), {at.getPtrTy()}, at);
  SmallVector<Value*> arguments;
  std::uint64_t end = 0;
  for (Argument& parameter : k.function->args()) {
    const bool is_struct = parameter.hasByValAttr();
    Type* const type = is_struct ? parameter.getParamByValType() : parameter.getType();
    const std::uint64_t offset =
        alignTo(end, is_struct ? parameter.getParamAlign().valueOrOne() : layout.getABITypeAlign(type));
    end = offset + layout.getTypeAllocSize(type);
    k.parameters.push_back(offset);
    k.parameters.push_back(end - offset);
    Value* const address = at.CreateConstInBoundsGEP1_64(at.getInt8Ty(), body.getArg(0), offset);
    arguments.push_back(is_struct ? address : at.CreateLoad(type, address));
    // Threads that only read a struct need no copy each.
    if (is_struct && parameter.onlyReadsMemory() && parameter.hasNoCaptureAttr())
      parameter.removeAttr(Attribute::ByVal);
  }
  if (end > detail::cuda_front::launch::inline_bytes) {
    Value* const elsewhere = IRBuilder<>{&body.front().front()}.CreateLoad(at.getPtrTy(), body.getArg(0));
    body.getArg(0)->replaceUsesWithIf(elsewhere, [&](const Use& use) { return use.getUser() != elsewhere; });
  }
  at.CreateCall(k.function, arguments)->setAttributes(k.function->getAttributes().removeFnAttributes(at.getContext()));
  k.function->setLinkage(GlobalValue::InternalLinkage);
  file.private_symbols.push_back(body_name(k));
}

}  // namespace

void take_registrations(unit& file) {
  Module& host = file.host;
  if (Function* const list = host.getFunction("__cuda_register_globals")) {
    for (const CallInst* entry : all_in<CallInst>(*list)) {
      Value* const on_host = entry->getArgOperand(1);
      StringRef symbol;
      getConstantStringInfo(entry->getArgOperand(2), symbol);
      if (auto* const stub = dyn_cast<Function>(on_host)) file.kernels.push_back({stub, symbol.str()});
      else file.host_shadows.push_back(cast<GlobalVariable>(on_host));
    }
  }
  for (const kernel& k : file.kernels) {  // so that a launch is reported at its <<<>>>, and not at the kernel
    stripDebugInfo(*k.stub);
    if (!k.stub->hasFnAttribute(Attribute::NoInline)) k.stub->addFnAttr(Attribute::AlwaysInline);
  }
  if (Function* const constructor = host.getFunction("__cuda_module_ctor")) {  // stays in the list of them, empty
    constructor->dropAllReferences();
    ReturnInst::Create(host.getContext(), BasicBlock::Create(host.getContext(), "", constructor));
  }
  for (const char* name : {"__cuda_register_globals", "__cuda_module_dtor", "__cuda_fatbin_wrapper"}) {
    if (GlobalValue* const unused = host.getNamedValue(name)) unused->eraseFromParent();
  }
  for (const auto& [theirs, ours] : {std::pair{"__cudaPushCallConfiguration", "heddle_cuda_push_configuration"},
                                     {"__cudaPopCallConfiguration", "heddle_cuda_pop_configuration"},
                                     {"cudaLaunchKernel", "heddle_cuda_launch"}}) {
    if (Function* const f = host.getFunction(theirs)) f->setName(ours);
  }
}

void add_bodies_and_variable_table(unit& file) {
  Module& device = *file.device;
  for (kernel& k : file.kernels) add_body(file, k);

  for (GlobalVariable* shadow : file.host_shadows) {
    if (device.getGlobalVariable(shadow->getName()) == nullptr) {  // no device code uses it
      Type* const type = shadow->getValueType();
      (new GlobalVariable{device, type, false, GlobalValue::ExternalLinkage, Constant::getNullValue(type),
                          shadow->getName()})
          ->setAlignment(shadow->getAlign());
      file.private_symbols.push_back(shadow->getName().str());
    }
    shadow->setInitializer(nullptr);
    shadow->setLinkage(GlobalValue::ExternalLinkage);
    shadow->setComdat(nullptr);
  }

  IRBuilder<> at{device.getContext()};
  start_function(device, variable_table, {}, at);
  file.private_symbols.emplace_back(variable_table);
  for (GlobalVariable* v : to_vector(make_pointer_range(device.globals()))) {
    if (v->isDeclaration() || v->isConstant() || file.shared_variables.contains(v)) continue;
    call(at, "heddle_cuda_declare_variable", at.getVoidTy(),
         {v, at.getInt64(device.getDataLayout().getTypeAllocSize(v->getValueType())),
          text_constant(device, source_name(v->getName())), at.getInt1(file.constant_variables.contains(v))});
  }
}

void add_registrations(unit& file, StringRef library) {
  Module& host = file.host;
  IRBuilder<> at{host.getContext()};
  Function& constructor = start_function(host, "heddle_cuda.register", {}, at);
  constructor.setLinkage(GlobalValue::InternalLinkage);
  appendToGlobalCtors(host, &constructor, 200);  // before the program's own static objects, which may launch kernels

  Constant* launcher = ConstantPointerNull::get(at.getPtrTy());
  if (file.is_checked) {
    call(at, "heddle_cuda_start_checker", at.getVoidTy());
    launcher = cast<Constant>(host.getOrInsertFunction("heddle_cuda_launch_checked", at.getVoidTy(), at.getPtrTy(),
                                                       at.getPtrTy(), at.getPtrTy())
                                  .getCallee());
  }
  at.CreateCall(host.getFunction(variable_table));

  const bool widens = library_defines(library, "heddle_cuda_launch_1", host.getContext());
  if (widens) host.getOrInsertFunction("heddle_fail_missed_meeting", at.getVoidTy());  // see widened/markers.hpp
  for (const kernel& k : file.kernels) {
    Constant* const places = ConstantDataArray::get(host.getContext(), k.parameters);
    Function* const body = host.getFunction(body_name(k));
    Constant* const own = widens && k.wants_own_launcher ? link_launcher(host, library, k.dimensions, *body) : launcher;
    call(at, "heddle_cuda_register_kernel", at.getVoidTy(),
         {k.stub, text_constant(host, source_name(k.symbol)), body, own,
          at.getInt32(file.is_checked ? 3 : k.dimensions), at.getInt32(k.shared_bytes), at.getInt32(k.max_threads),
          at.getInt1(k.spins), new GlobalVariable{host, places->getType(), true, GlobalValue::PrivateLinkage, places},
          at.getInt32(k.parameters.size() / 2)});
  }
  for (const std::string& symbol : file.private_symbols)
    host.getNamedValue(symbol)->setLinkage(GlobalValue::InternalLinkage);
}

}  // namespace heddle::cuda_lowering
