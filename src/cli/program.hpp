#pragma once

#include <functional>
#include <string>

namespace parlour::cli {

// All that main() does. add_studies() comes first, and gives the program's name.
int run_program(int count, char** words, const std::function<std::string()>& add_studies);

}  // namespace parlour::cli
