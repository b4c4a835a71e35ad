# find_package(Parlour) reads this. See docs/own-study.md.
include("${CMAKE_CURRENT_LIST_DIR}/ParlourTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_program.cmake")
