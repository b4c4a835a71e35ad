// Saved blocks hold less for what their run reused, so a job that carries them on must take exactly
// what that run took, whichever files it is given now.
#pragma once

#include "engine/job.hpp"
#include "engine/reuse/reused_file.hpp"

namespace parlour {

// `saved` is the header of `journal`, which holds some of this job. Gives the files that the job
// draws on, and refuses if it needs one that cannot be found.
ReusedFiles resume_reuse(Job& job, const Path& journal, const JournalHeader& saved,
                         const ReusedFiles& given, const Path& output, const Studies& studies);

}  // namespace parlour
