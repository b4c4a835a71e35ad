// The studies' declarations put into words, for a terminal or as docs/studies.md.
#pragma once

#include <string>

#include "study/study.hpp"

namespace parlour::cli {

const char* type_name(Type type);
std::string summary_of(const Study& study);
// As a sweep of a config.
std::string example_of(const Study& study);

std::string study_list(const Studies& studies);
std::string study_text(const Study& study);
std::string reference_page(const Studies& studies);

}  // namespace parlour::cli
