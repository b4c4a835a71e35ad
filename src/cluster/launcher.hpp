// What started this process, by the evidence of its environment.
#pragma once

namespace parlour {

struct Launcher {
  long ranks = 1;
  bool is_srun = false;  // which, unlike an mpirun, may offer its tasks no way to start MPI
  bool has_bound_unasked = false;  // this process to some processors, by a default of its own
};

Launcher find_launcher();

// How many of this node's processors Slurm has granted, or 0 outside a job.
long granted_processors();

}  // namespace parlour
