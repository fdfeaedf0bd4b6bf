#include "support/device_test.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <heddle/backend/cpu/isa.hpp>
#include <optional>

namespace test {
namespace {

struct listed_test {
  const char* suite;
  const char* name;
  const char* file;
  int line;
  void (*body)(heddle::queue&);
};

std::vector<listed_test>& listed_tests() {
  static std::vector<listed_test> all;
  return all;
}

class run_on_device : public testing::Test {
public:
  run_on_device(void (*body)(heddle::queue&), std::optional<heddle::device> device) : body_{body}, device_{device} {}

  void TestBody() override {
    if (!device_) GTEST_SKIP() << "no such device is present";
    heddle::queue q{*device_};
    body_(q);
    q.wait();
  }

private:
  void (*body_)(heddle::queue&);
  std::optional<heddle::device> device_;
};

void register_tests(std::string label, std::optional<heddle::device> device) {
  std::erase(label, ':');
  for (const listed_test& t : listed_tests()) {
    testing::RegisterTest(t.suite, (std::string{t.name} + "/" + label).c_str(), nullptr, nullptr, t.file, t.line,
                          [=]() -> testing::Test* { return new run_on_device{t.body, device}; });
  }
}

std::string_view setting(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// HEDDLE_REQUIRE_DEVICE names a back end or a device, or is 1 for the GPU back end that was built.
bool lacks_required_device(std::string_view built) {
  const std::string_view required = setting("HEDDLE_REQUIRE_DEVICE");
  if (required.empty() || required == "0") return false;
  return std::ranges::none_of(heddle::devices(), [&](const heddle::device& device) {
    return device.info().id == required || device.info().backend == (required == "1" ? built : required);
  });
}

/// The library takes HEDDLE_CPU_ISA as a limit, and would run the tests on a lesser one.
bool lacks_named_isa() {
  using heddle::detail::cpu::best_isa, heddle::detail::cpu::isa;
  const std::string_view name = setting("HEDDLE_CPU_ISA");
  return (name == "avx2" && best_isa() != isa::avx2) || (name == "avx512" && best_isa() != isa::avx512);
}

}  // namespace

bool add_device_test(const char* suite, const char* name, const char* file, int line, void (*body)(heddle::queue&)) {
  listed_tests().push_back({suite, name, file, line, body});
  return true;
}

bool has_width(const heddle::queue& q, std::uint32_t width) {
  return std::ranges::count(q.get_device().info().sub_group_sizes, width) != 0;
}

}  // namespace test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::string built = HEDDLE_BUILT_BACKEND;
  if (!GTEST_FLAG_GET(list_tests)) {
    if (test::lacks_required_device(built))
      return std::puts("the device that HEDDLE_REQUIRE_DEVICE names is absent"), 1;
    if (test::lacks_named_isa()) return std::puts("[  SKIPPED ] this CPU lacks what HEDDLE_CPU_ISA names"), 77;
  }
  bool absent = built != "none";
  for (const heddle::device& device : heddle::devices()) {
    test::register_tests(device.info().id, device);
    absent = absent && device.info().backend != built;
  }
  if (absent) test::register_tests(built, std::nullopt);
  return RUN_ALL_TESTS();
}
