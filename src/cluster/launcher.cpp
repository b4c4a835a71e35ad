// Slurm's variables are inherited, so they may describe a step of which this process is no task:
// one that runs a shell (`srun --pty bash`), or one from which this batch job was submitted.
#include "cluster/launcher.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "system/process.hpp"

namespace parlour {
namespace {

std::string_view text_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? "" : text;
}

bool is_set(const char* variable) { return !text_in(variable).empty(); }

long number_in(const char* variable) { return std::strtol(text_in(variable).data(), nullptr, 10); }

// The process that Slurm started: this one, or an ancestor.
std::optional<ProcessStatus> slurm_task() {
  return process_status(static_cast<pid_t>(number_in("SLURM_TASK_PID")));
}

// No variable tells a batch script from a step in it. Slurm names the step in its control group, if
// it uses those, and in the title of the task's parent, which some systems hide.
bool is_in_batch_script() {
  if (facts_of(getpid(), "cgroup").find("/step_batch") != std::string::npos) return true;
  const std::optional<ProcessStatus> task = slurm_task();
  return task && facts_of(task->parent, "cmdline").find(".batch]") != std::string::npos;
}

// Steps that begin in such a shell, or in its jobs, inherit the port. But only the shell's own task
// has a terminal.
bool is_in_terminal_step() {
  if (!is_set("SLURM_PTY_PORT")) return false;
  const std::optional<ProcessStatus> task = slurm_task();
  return !task || task->has_terminal;
}

// Open MPI 5 hides its options from the ranks. A wrapper, such as taskset, may have bound them too.
bool has_open_mpi_4_bound_unasked() {
  const std::string_view mapping = text_in("OMPI_MCA_rmaps_base_mapping_policy");
  return is_set("OMPI_MCA_orte_bound_at_launch") &&
         text_in("OMPI_COMMAND") == program_invocation_short_name &&
         (mapping.empty() || mapping.ends_with("node")) && !is_set("OMPI_MCA_orte_rankfile") &&
         !is_set("OMPI_MCA_hwloc_base_binding_policy") && !is_set("OMPI_MCA_hwloc_base_cpu_set") &&
         !is_set("OMPI_MCA_hwloc_base_cpu_list");
}

}  // namespace

// The innermost launcher counts, and an mpirun may itself have been started by srun.
Launcher find_launcher() {
  if (is_set("OMPI_COMM_WORLD_SIZE"))
    return {number_in("OMPI_COMM_WORLD_SIZE"), false, has_open_mpi_4_bound_unasked()};
  const bool is_hydra = is_set("MPI_LOCALNRANKS");  // the mpirun of MPICH, Intel MPI and MVAPICH
  if (is_hydra || !is_set("SLURM_STEP_NUM_TASKS"))
    return {is_set("PMI_SIZE") ? number_in("PMI_SIZE") : 1};
  if (is_in_batch_script() || is_in_terminal_step()) return {};
  return {number_in(is_set("PMI_SIZE") ? "PMI_SIZE" : "SLURM_STEP_NUM_TASKS"), true};
}

long granted_processors() { return number_in("SLURM_CPUS_ON_NODE"); }

}  // namespace parlour
