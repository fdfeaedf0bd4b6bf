#pragma once

#include <heddle/host.hpp>
#include <heddle/layouts.hpp>

/// Queues `y += a * x`. Only its own file goes to the GPU compiler, which so never reads Python's headers.
void saxpy(const heddle::queue& q, float a, heddle::strided_view<const float> x, heddle::strided_view<float> y);
