// The files that heddle-heat writes. Every failure is a std::runtime_error that names the file and the cause.
#pragma once

#include <span>
#include <string>

namespace heat {

/// Finds a wrong path before the work is done, and changes nothing.
void require_writable(const std::string& path);

/// From black at 0, through purple and orange, to pale yellow at the field's highest temperature.
void write_picture(const std::string& path, std::span<const double> field, std::size_t columns);

void write_raw(const std::string& path, std::span<const double> field);

}  // namespace heat
