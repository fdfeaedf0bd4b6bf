// Runs the snippets of the page that the argument names. With none, it lists the devices.
#include <cstdio>
#include <heddle/host.hpp>
#include <map>

namespace docs {
namespace {

auto& pages() {
  static std::map<std::string, void (*)(heddle::queue&)> all;
  return all;
}

}  // namespace

bool add_page(const char* name, void (*run)(heddle::queue&)) { return pages().emplace(name, run).second; }

}  // namespace docs

int main(int argc, char** argv) try {
  if (argc == 1) {
    for (const heddle::device& device : heddle::devices()) std::puts(device.info().id.c_str());
    return 0;
  }
  heddle::queue q;
  docs::pages().at(argv[1])(q);
  q.wait();
} catch (const std::exception& e) {
  std::fprintf(stderr, "threw: %s\n", e.what());
  return 1;
}
