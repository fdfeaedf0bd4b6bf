// CUB's common calls. Its choices of algorithm are accepted, and all give the one that is here.
#pragma once

#define CUB_VERSION 200300

#include <heddle_cuda/cub/block_data.h>
#include <heddle_cuda/cub/collectives.h>
#include <heddle_cuda/cub/device.h>
#include <heddle_cuda/cub/device_sort.h>
#include <heddle_cuda/cub/iterators.h>
#include <heddle_cuda/cub/merge_sort.h>

// What programs find included by NVIDIA's.
#include <float.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
