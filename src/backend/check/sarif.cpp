#include "backend/check/sarif.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <heddle/core/version.hpp>

#include "backend/check/vocabulary.hpp"
#include "host/json.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

std::string json_array(const std::vector<std::string>& elements) {
  std::string list;
  for (const std::string& element : elements) list += (list.empty() ? "" : ",\n") + element;
  return '[' + list + ']';
}

/// SARIF takes a single brace for a placeholder.
std::string message(std::string_view text) {
  std::string doubled;
  for (const char c : text) doubled.append(c == '{' || c == '}' ? 2 : 1, c);
  return R"({"text":)" + json_string(doubled) + '}';
}

std::string uri_of(const std::string& file) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const char c : file) {
    const auto byte = static_cast<unsigned char>(c);
    if (plain.find(c) != std::string_view::npos) uri += c;
    else uri += {'%', digits[byte / 16], digits[byte % 16]};
  }
  return uri;
}

std::string location(const frame& f, std::string_view text) {
  const std::string region = f.line != 0 ? R"(,"region":{"startLine":)" + std::to_string(f.line) + '}' : "";
  return concat(R"({"physicalLocation":{"artifactLocation":{"uri":")", uri_of(f.file), "\"}", region, R"(},"message":)",
                message(text), '}');
}

std::string call_stack(const located_finding::located_note& n) {
  std::vector<std::string> frames;
  frames.reserve(n.stack.size());
  for (const frame& f : n.stack) frames.push_back(R"({"location":)" + location(f, f.function) + '}');
  return concat(R"({"message":)", message(n.text), R"(,"frames":)", json_array(frames), '}');
}

std::string driver() {
  std::vector<std::string> descriptions;
  descriptions.reserve(rules::all.size());
  for (const rule* r : rules::all) {
    descriptions.push_back(concat(R"({"id":")", r->id, R"(","shortDescription":)", message(worded(r->name)),
                                  R"(,"help":)", message(worded(r->advice)), '}'));
  }
  return concat(R"({"name":"heddle check","version":")", HEDDLE_VERSION / 10000, '.', HEDDLE_VERSION / 100 % 100, '.',
                HEDDLE_VERSION % 100, R"(","rules":)", json_array(descriptions), '}');
}

}  // namespace

sarif_file::sarif_file(std::string path) {
  if (const std::size_t at = path.find("%p"); at != std::string::npos) path.replace(at, 2, std::to_string(getpid()));
  path_ = std::filesystem::absolute(path);  // the program may change its folder
  if (const std::string failure = write(); !failure.empty()) throw error{errc::invalid_argument, failure};
}

void sarif_file::add(const located_finding& found) {
  std::set<std::string> related;  // which must differ
  std::vector<std::string> stacks;
  for (const auto& n : found.notes) {
    if (n.stack.empty()) continue;
    related.insert(location(n.stack.front(), n.text));
    if (stacks.empty() || stacks.back() != call_stack(n)) stacks.push_back(call_stack(n));
  }
  for (const auto* n : {&found.work, &found.memory}) {
    if (!n->stack.empty()) related.insert(location(n->stack.front(), n->text));
  }
  results_.push_back(concat(
      R"({"ruleId":")", found.broken->id, R"(","level":"error","message":)", message(found.text()), R"(,"locations":[)",
      location(found.culprits.back().front(), worded(found.broken->name)), R"(],"relatedLocations":)",
      json_array({related.begin(), related.end()}), R"(,"stacks":)", json_array(stacks), '}'));
  if (const std::string failure = write(); !failure.empty()) std::fprintf(stderr, "heddle: %s\n", failure.c_str());
}

std::string sarif_file::write() const {
  std::ofstream file{path_};
  file << R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":{"driver":)"
       << driver() << "},\n\"results\":" << json_array(results_) << "}]}\n";
  file.close();
  return file ? "" : concat("HEDDLE_CHECK: cannot write \"", path_, "\": ", std::strerror(errno));
}

}  // namespace heddle::detail::check
