#include "output.hpp"

#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <vector>

namespace heat {
namespace {

constexpr int shades = 256;

[[noreturn]] void fail(const std::string& path, int cause) {
  throw std::system_error{cause, std::generic_category(), path + ": cannot write"};
}

/// `write(file)` is false, with the cause in errno, if anything was not written.
void write_file(const std::string& path, auto write) {
  std::FILE* const file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) fail(path, errno);
  const bool is_written = write(file);
  const int cause = errno;
  if (std::fclose(file) != 0 || !is_written) fail(path, is_written ? errno : cause);
}

/// Lightness rises all the way, so the picture also reads in grey and to the colour-blind.
std::array<png_byte, 3 * shades> palette() {
  constexpr int spans = 8;
  constexpr double stops[spans + 1][3] = {{0, 0, 6},     {32, 12, 72},   {86, 18, 110},  {138, 34, 106}, {188, 56, 84},
                                          {228, 90, 50}, {248, 142, 12}, {248, 202, 52}, {252, 252, 170}};
  std::array<png_byte, 3 * shades> colours{};
  for (int shade = 0; shade < shades; ++shade) {
    const double position = shade * spans / double{shades - 1};
    const int stop = std::min(static_cast<int>(position), spans - 1);
    for (int channel = 0; channel < 3; ++channel) {
      colours[3 * shade + channel] =
          std::lround(std::lerp(stops[stop][channel], stops[stop + 1][channel], position - stop));
    }
  }
  return colours;
}

}  // namespace

void require_writable(const std::string& path) {
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) fail(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT) fail(path, errno);
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (access(folder.c_str(), W_OK) != 0) fail(path, errno);
}

void write_picture(const std::string& path, std::span<const double> field, std::size_t columns) {
  const double hottest = std::ranges::max(field);
  std::vector<png_byte> pixels(field.size());
  std::ranges::transform(field, pixels.begin(),
                         [&](double u) { return u > 0 ? std::lround(u / hottest * (shades - 1)) : 0; });

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = columns;
  image.height = field.size() / columns;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = shades;
  write_file(path, [&](std::FILE* file) {
    return png_image_write_to_stdio(&image, file, 0, pixels.data(), 0, palette().data()) != 0;
  });
}

void write_raw(const std::string& path, std::span<const double> field) {
  write_file(path, [&](std::FILE* file) { return std::fwrite(field.data(), field.size_bytes(), 1, file) == 1; });
}

}  // namespace heat
