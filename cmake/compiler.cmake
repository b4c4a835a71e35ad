if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(CMAKE_CXX_FLAGS_SANITIZE
    "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_THREADS "-O1 -g1 -fsanitize=thread")

add_library(parlour_options INTERFACE)
target_include_directories(parlour_options INTERFACE
  "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
target_compile_options(parlour_options INTERFACE
  # A fused multiply-add rounds differently, so results would depend on the machine.
  -ffp-contract=off
  # The same objects make the program and the shared library, and are as quick in both.
  -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -ftls-model=initial-exec
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  $<$<BOOL:${PARLOUR_WERROR}>:-Werror>)

# Every file must see the same Highway targets. The emulated 128-bit one stands in for the one-lane
# one, which lacks most operations. Kernels hold vectors as class members, which those of SVE and RVV
# cannot be, as they have no fixed size. Highway gives better targets lower bits.
target_compile_definitions(parlour_options INTERFACE HWY_BROKEN_EMU128=0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  target_compile_definitions(parlour_options INTERFACE "HWY_DISABLED_TARGETS=(HWY_NEON-1)")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Highway's NEON includes AES, and g++ makes a class's implicit members for the baseline, so that
    # needs AES too. No kernel uses it, and a processor without it gets the portable target.
    target_compile_options(parlour_options INTERFACE -march=armv8-a+crypto -Wno-psabi)
    target_compile_definitions(parlour_options INTERFACE HWY_BASELINE_TARGETS=HWY_EMU128)
  endif()
else()
  # This leaves AVX2 and the first level of AVX-512. The others would add build time and no speed:
  # taking turns with it on a Zen 5, the level with VBMI2 was never more than 3% faster.
  set(disabled "HWY_SSSE3|HWY_SSE4|(HWY_AVX3-1)|HWY_RVV")
  if(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Threads)$")
    # These builds are slow to make, and run where they are made.
    file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512f LIMIT_COUNT 1)
    if(NOT has_avx512)
      string(APPEND disabled "|HWY_AVX3")
    endif()
  endif()
  target_compile_definitions(parlour_options INTERFACE "HWY_DISABLED_TARGETS=(${disabled})")
endif()

# Most of a small file's compile time goes on the libraries' headers. So those are precompiled once,
# and a layer is compiled as one unit. Highway compiles a kernel's file once for each target, so
# those files stay by themselves.
set(parlour_common_headers <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
    <numeric> <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  list(APPEND parlour_common_headers <immintrin.h>)
endif()

# Defines a target that holds nothing but those headers and any others, precompiled.
function(parlour_precompile target)
  set(empty "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "")
  add_library(${target} OBJECT "${empty}")
  target_link_libraries(${target} PRIVATE parlour_options)
  if(PARLOUR_QUICK_BUILD)
    target_precompile_headers(${target} PRIVATE ${parlour_common_headers} ${ARGN})
  endif()
endfunction()

function(parlour_compile_quickly target precompiled)
  if(NOT PARLOUR_QUICK_BUILD)
    return()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${precompiled})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    file(STRINGS "${source}" kernel REGEX "hwy/foreach_target.h")
    if(kernel)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
