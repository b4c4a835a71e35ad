// How a result file describes the users' studies in it, so that any program can read it.
#pragma once

#include <string>
#include <string_view>

#include "study/study.hpp"

namespace parlour {

// Whether it is UTF-8 with no NUL.
bool is_storable_text(std::string_view text);

// As JSON, for some studies of one program.
std::string declarations_text(const Studies& studies);
// The same studies, with no plans. They last as long as the process. Throws Failure on other text.
Studies studies_declared_in(const std::string& text);

// Why work of that model_version is not of this study, to follow the name of its file.
std::string other_model_text(int64_t model_version, const Study& study);

}  // namespace parlour
