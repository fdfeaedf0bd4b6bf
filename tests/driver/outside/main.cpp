#include <cstdio>
#include <exception>

int first_of_reversed(bool with_barrier);
const char* kernel_compiler();

int main(int argc, char**) {
  try {
    std::printf("%d by %s\n", first_of_reversed(argc == 1), kernel_compiler());
  } catch (const std::exception&) {
    return 3;
  }
}
