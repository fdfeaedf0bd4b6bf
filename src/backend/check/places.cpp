#include "backend/check/places.hpp"

#include <cxxabi.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>

#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

code_address locate(std::uintptr_t address) {
  code_address found{address, "", address};
  const auto search = [](dl_phdr_info* module, std::size_t, void* result) {
    auto& [loaded, file, offset] = *static_cast<code_address*>(result);
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD || offset - module->dlpi_addr - segment.p_vaddr >= segment.p_memsz) continue;
      std::error_code ignored;
      file = *module->dlpi_name != '\0' ? module->dlpi_name : std::filesystem::read_symlink("/proc/self/exe", ignored);
      offset -= module->dlpi_addr;
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(search, &found);
  return found;
}

std::string demangled(const std::string& name) {
  char* const plain = name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr;
  std::string result = plain != nullptr ? plain : name;
  std::free(plain);
  return result;
}

/// Drops the result type, and all arguments of templates and functions: "blur::operator()".
std::string short_name(std::string_view name) {
  constexpr std::string_view unnamed = "(anonymous namespace)::", keyword = "operator";
  std::string kept;
  for (int depth = 0; !name.empty();) {
    std::size_t length = 1;
    if (name.starts_with(unnamed)) {
      length = unnamed.size();
    } else if (name.starts_with(keyword)) {  // whose brackets pair with nothing
      length = name.starts_with("operator()") ? 10 : name.find_first_not_of("<>=- ", keyword.size());
      if (depth == 0) kept += name.substr(0, length);
    } else if (name[0] == '<' || name[0] == '(') {
      ++depth;
    } else if (name[0] == '>' || name[0] == ')') {
      --depth;
    } else if (depth == 0 && name.starts_with(" const")) {
      length = 6;
    } else if (depth == 0 && name[0] == ' ' && name.find('(') != std::string_view::npos) {
      kept.clear();
    } else if (depth == 0) {
      kept += name[0];
    }
    name.remove_prefix(std::min(length, name.size()));
  }
  return kept.substr(0, kept.find_last_not_of(' ') + 1);
}

bool is_library(const frame& f) {
  constexpr std::string_view runtime = HEDDLE_SOURCE_FOLDER "src/", fronts = HEDDLE_SOURCE_FOLDER "fronts/";
  // A header under the compiler's working folder has a relative path.
  constexpr std::string_view folders[] = {"include/heddle/",
                                          "fronts/sycl/include/",
                                          "fronts/cuda/include/",
                                          runtime,
                                          fronts,
                                          "/usr/include/",
                                          "/include/c++/",
                                          "/lib/gcc/",
                                          "/lib/clang/"};
  return f.line == 0 || std::ranges::any_of(folders, [&](auto folder) { return f.file.find(folder) != f.file.npos; });
}

std::vector<frame> look_up(std::uintptr_t instruction) {
  const code_address code = locate(instruction);
  const std::string module = std::filesystem::path{code.file}.filename();
  if (module.starts_with("libc.so") || module.starts_with("libstdc++")) return {};
  std::vector<frame> frames = symbolise(code);
  for (frame& f : frames) {
    f.function = short_name(demangled(f.function));
    f.file = std::filesystem::path{f.file}.lexically_normal();
  }
  return frames;
}

/// The frames of the call before `return_address`.
const std::vector<frame>& frames_at(std::uintptr_t return_address) {
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<std::uintptr_t, std::vector<frame>>;
  const std::lock_guard lock{mutex};
  const auto [entry, is_new] = known.try_emplace(return_address);
  if (!is_new) return entry->second;
  // An item's stack may be too small for this.
  return entry->second = std::async(std::launch::async, look_up, return_address - 1).get();
}

}  // namespace

trace host_trace() {
  void* calls[32];
  trace addresses(static_cast<std::size_t>(backtrace(calls, std::size(calls))));
  for (std::size_t i = 0; i < addresses.size(); ++i) addresses[i] = reinterpret_cast<std::uintptr_t>(calls[i]);
  return addresses;
}

std::vector<frame> stack_of(const trace& calls) {
  std::vector<frame> stack;
  const frame* innermost = nullptr;
  for (const std::uintptr_t call : calls) {
    if (call == launch_follows) {
      if (!stack.empty()) break;
      continue;
    }
    for (const frame& f : frames_at(call)) {
      if (innermost == nullptr) innermost = &f;
      if (!is_library(f)) stack.push_back(f);
    }
  }
  if (!stack.empty() || calls.empty()) return stack;
  if (innermost != nullptr) return {*innermost};
  const code_address first = locate(calls.front());
  return {{"", concat(first.file, "+0x", std::hex, first.offset)}};
}

trace path_table::trace_of(std::uintptr_t innermost, std::uint32_t path) const {
  trace calls{innermost};
  for (; steps_[path].address != 0; path = steps_[path].caller) calls.push_back(steps_[path].address);
  return calls;
}

std::uint32_t path_table::add(const step& s) {
  if (const std::uint32_t known = slot_of(s); known != 0) return remember(s, known);
  const auto path = static_cast<std::uint32_t>(steps_.size());
  steps_.push_back(s);
  first_step_ = steps_.data();
  if (steps_.size() * 4 > slots_.size()) {
    slots_.assign(slots_.size() * 2, 0);
    for (std::uint32_t old = 1; old < path; ++old) slot_of(steps_[old]) = old;
  }
  return remember(s, slot_of(s) = path);
}

std::uint32_t& path_table::slot_of(const step& s) {
  std::size_t i = hash(s) >> 32;
  while (slots_[i &= slots_.size() - 1] != 0 && steps_[slots_[i]] != s) ++i;
  return slots_[i];
}

std::uint32_t path_table::remember(const step& s, std::uint32_t path) {
  recent_[hash(s) >> (64 - recent_bits)] = {s, path};
  return path;
}

path_table& kernel_paths() {
  static auto* const table = new path_table;
  return *table;
}

}  // namespace heddle::detail::check
