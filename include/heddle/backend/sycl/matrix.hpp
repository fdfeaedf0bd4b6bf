// This back end has no matrix units: its tiles take the plain code of collective/matrix/unit.hpp.
#pragma once
