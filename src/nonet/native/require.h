// Input that breaks a function's contract is an exception, never undefined behaviour.
#pragma once

#include <stdexcept>

namespace nonet {

inline void require(bool holds, const char* complaint) {
    if (!holds) throw std::invalid_argument(complaint);
}

}  // namespace nonet
