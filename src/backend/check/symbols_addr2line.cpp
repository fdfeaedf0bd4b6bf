#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "backend/check/symbols.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// What a program on the PATH prints; nothing if it is not there.
std::string output_of(std::vector<const char*> command) {
  command.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command[0], &actions, nullptr, const_cast<char**>(command.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  char piece[512];
  for (ssize_t got = 0; (got = read(ends[0], piece, sizeof piece)) > 0 || (got < 0 && errno == EINTR);) {
    if (got > 0) output.append(piece, static_cast<std::size_t>(got));
  }
  close(ends[0]);
  if (failure == 0) waitpid(child, nullptr, 0);
  return output;
}

}  // namespace

std::vector<frame> symbolise(const code_address& instruction) {
  const std::string offset = concat("0x", std::hex, instruction.offset);
  std::vector<frame> frames;
  for (const char* symboliser : {"llvm-addr2line", "addr2line"}) {
    std::istringstream output{output_of({symboliser, "-f", "-i", "-e", instruction.file.c_str(), offset.c_str()})};
    for (std::string function, place; std::getline(output, function) && std::getline(output, place);) {
      const std::size_t colon = place.rfind(':');
      frame found{function != "??" ? function : "", place.substr(0, colon)};
      std::istringstream{place.substr(colon + 1)} >> found.line;
      if (found.file != "??") frames.push_back(found);
    }
    if (!output.str().empty()) break;
  }
  return frames;
}

}  // namespace heddle::detail::check
