// The host API and everything that a kernel can do.
#pragma once

#include <heddle/host.hpp>
#include <heddle/kernel/atomic_pointer.hpp>
#include <heddle/kernel/debug.hpp>
#include <heddle/kernel/diagnostics.hpp>
#include <heddle/kernel/joint.hpp>
#include <heddle/kernel/racy.hpp>
#include <heddle/kernel/reduce_scan_sort.hpp>
#include <heddle/kernel/shuffles.hpp>
#include <heddle/kernel/votes.hpp>
#include <heddle/launch/launcher.hpp>
#include <heddle/launch/sub_groups.hpp>
#include <heddle/numeric/complex.hpp>
#include <heddle/numeric/half_math.hpp>
#include <heddle/numeric/math.hpp>
#include <heddle/numeric/random.hpp>
#include <heddle/numeric/vec.hpp>
