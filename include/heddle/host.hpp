// The host API alone, for files that launch no kernel.
#pragma once

#include <heddle/core/version.hpp>
#include <heddle/host/borrowed.hpp>
#include <heddle/host/memory_pool.hpp>
#include <heddle/host/queue.hpp>
#include <heddle/host/table.hpp>
