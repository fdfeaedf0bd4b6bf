// The host API and everything that a kernel can do.
#pragma once

#include <heddle/core/random.hpp>
#include <heddle/core/vec.hpp>
#include <heddle/host.hpp>
#include <heddle/kernel/atomic_ref.hpp>
#include <heddle/kernel/complex.hpp>
#include <heddle/kernel/debug.hpp>
#include <heddle/kernel/joint.hpp>
#include <heddle/kernel/math.hpp>
#include <heddle/kernel/mistakes.hpp>
#include <heddle/kernel/reduce_scan_sort.hpp>
#include <heddle/kernel/shuffles.hpp>
#include <heddle/kernel/votes.hpp>
#include <heddle/launch/launcher.hpp>
#include <heddle/launch/sub_groups.hpp>
