// Users' text in the files that heddle writes.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace heddle::detail {

/// The length of the valid UTF-8 character that `text` starts with, or 0.
inline std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  const unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < length; ++i) {
    if (byte(i) >> 6 != 2) return 0;
  }
  return length;
}

/// `text` on one line of valid UTF-8, with a backslash before each of `special`.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(length, 1))) {
    length = character_length(text);
    const auto c = static_cast<unsigned char>(text[0]);
    if (length == 0) result += "\\ufffd";
    else if (c < 0x20) result += {'\\', 'u', '0', '0', "01"[c / 16], "0123456789abcdef"[c % 16]};
    else result.append(special.find(text[0]) != std::string_view::npos ? "\\" : "").append(text, 0, length);
  }
  return result;
}

inline std::string json_string(std::string_view text) { return '"' + escaped(text, "\"\\") + '"'; }

}  // namespace heddle::detail
