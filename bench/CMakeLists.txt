find_package(benchmark REQUIRED)

# One Google Benchmark program for each file of kernels/, named <file>_bench.
file(GLOB kernel_cases CONFIGURE_DEPENDS kernels/*.cpp)
foreach(source ${kernel_cases})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name}_bench ${source})
  target_link_libraries(${name}_bench PRIVATE parlour_games parlour_chunk parlour_user
                        benchmark::benchmark_main)
  parlour_compile_quickly(${name}_bench parlour_headers)
endforeach()

# The baselines get every advantage: the machine's own instructions, and none of our flags.
file(GLOB baselines CONFIGURE_DEPENDS baseline/*.cpp)
foreach(source ${baselines})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name}_baseline ${source})
  target_compile_options(${name}_baseline PRIVATE -O3 -march=native)
  target_link_libraries(${name}_baseline PRIVATE OpenMP::OpenMP_CXX)
endforeach()

# A user's study, and the same functions in bare loops. Both are compiled as a user's would be.
include(../cmake/package/add_program.cmake)
parlour_add_program(own_study own_study/study.cpp)
add_executable(own_study_baseline own_study/bare.cpp)
target_link_libraries(own_study_baseline PRIVATE OpenMP::OpenMP_CXX)

add_executable(processor_pace processor_pace.cpp)
target_compile_options(processor_pace PRIVATE -O2)

add_library(lock_times MODULE lock_times.cpp)
target_compile_options(lock_times PRIVATE -O2)
target_link_libraries(lock_times PRIVATE ${CMAKE_DL_LIBS})
