#include "cli/program.hpp"

int main(int count, char** words) {
  return parlour::cli::run_program(count, words, [] { return "parlour"; });
}
