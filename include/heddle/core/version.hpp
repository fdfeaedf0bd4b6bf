#pragma once

/// 10000 major + 100 minor + patch. The build reads its version from here.
#define HEDDLE_VERSION 10100
