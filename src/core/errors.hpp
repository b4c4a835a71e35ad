#pragma once

#include <stdexcept>
#include <string>

namespace parlour {

// The user asked for something wrong or impossible (exit status 2). The message names the place,
// the cause and the fix.
class BadInput : public std::runtime_error {
  using runtime_error::runtime_error;
};

// The machine or a file let us down (exit status 1).
class Failure : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// For any exception, words that say what to do where its own do not.
std::string cause_of(const std::exception& fault);

}  // namespace parlour
