cmake_minimum_required(VERSION 3.21)
# C is enabled because FindHDF5 needs it.
project(parlour VERSION 1.2.0 LANGUAGES C CXX
        DESCRIPTION "Research simulator for cribbage stakes, Jenga and subtraction games")

option(PARLOUR_TESTS "Build the tests" OFF)
option(PARLOUR_BENCHMARKS "Build the benchmarks and their baselines" OFF)
option(PARLOUR_MPI "Use MPI if it is installed" ON)
option(PARLOUR_QUICK_BUILD "Precompile headers, and compile each layer as one unit" ON)
option(PARLOUR_WERROR "Treat warnings as errors" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(src)
include(cmake/install.cmake)
if(PARLOUR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PARLOUR_BENCHMARKS)
  add_subdirectory(bench)
endif()
