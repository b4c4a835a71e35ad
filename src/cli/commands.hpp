#pragma once

#include "study/command.hpp"

namespace parlour::cli {

Command run_command();
Command merge_command();
Command snapshot_command();
Command info_command();
Command verify_command();
Command export_command();
Command studies_command();
Command for_python_command();

}  // namespace parlour::cli
