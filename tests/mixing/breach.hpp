// Breaks the one-definition rule, to show that check_odr.py notices: `forward` has one name under every compiler, but
// what it ends up calling depends on the file's back ends. These objects are never linked.
#pragma once

#include <heddle/core/registry.hpp>

template <class Backends>
void launch();

inline void forward() { launch<heddle::detail::compiled_backends>(); }

[[gnu::used]] static void (*const keep)() = forward;
