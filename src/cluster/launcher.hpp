// What started this process, by the evidence of its environment.
#pragma once

namespace parlour {

struct Launcher {
  long ranks = 1;
  bool is_srun = false;  // which, unlike an mpirun, may offer its tasks no way to start MPI
};

Launcher find_launcher();

}  // namespace parlour
