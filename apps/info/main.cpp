// heddle-info: the devices present, and their limits.
#include <heddle/host.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view{argv[1]} == "--version") {
    std::cout << "heddle " << HEDDLE_VERSION / 10000 << '.' << HEDDLE_VERSION / 100 % 100 << '.' << HEDDLE_VERSION % 100
              << '\n';
    return 0;
  }
  if (argc > 1) {
    const bool asked = std::string_view{argv[1]} == "--help" || std::string_view{argv[1]} == "-h";
    (asked ? std::cout : std::cerr)
        << "usage: heddle-info [--version]\nLists the devices that heddle can use, and their limits.\n";
    return asked ? 0 : 2;
  }
  const heddle::device chosen;
  for (const heddle::device& device : heddle::devices()) {
    const heddle::device_info& info = device.info();
    std::cout << info.id << ": " << info.name << (device == chosen ? " (the default)" : "")  //
              << "\n  memory            " << (info.memory >> 20) << " MiB"                   //
              << "\n  compute units     " << info.compute_units                              //
              << "\n  max group size    " << info.max_group_size                             //
              << "\n  max local memory  " << (info.max_local_memory >> 10) << " KiB"         //
              << "\n  sub-group sizes  ";
    for (const std::uint32_t width : info.sub_group_sizes) std::cout << ' ' << width;
    std::cout << " (default " << info.default_sub_group_size << ")\n";
  }
} catch (const heddle::error& e) {
  std::cerr << "heddle-info: " << e.what() << '\n';
  return 1;
}
