# Every test build compiles the targets, so that they keep up with the code. scripts/fuzz sets
# PARLOUR_FUZZ, which links each with libFuzzer.
option(PARLOUR_FUZZ "Link the fuzz targets with libFuzzer (clang only)" OFF)

function(parlour_fuzz_target name library)
  if(PARLOUR_FUZZ)
    add_executable(${name}_fuzz ${name}_fuzz.cpp)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzz OBJECT ${name}_fuzz.cpp)
    target_compile_options(${name}_fuzz PRIVATE -O0)
  endif()
  target_include_directories(${name}_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_fuzz PRIVATE ${library})
endfunction()

parlour_fuzz_target(number parlour_core)
parlour_fuzz_target(time parlour_config)
parlour_fuzz_target(config parlour_config)
parlour_fuzz_target(journal parlour_journal)

# Compile toml++ from its headers, so that the fuzzer sees its branches and its assertions.
if(PARLOUR_FUZZ)
  set_target_properties(tomlplusplus::tomlplusplus PROPERTIES
    INTERFACE_COMPILE_OPTIONS "" INTERFACE_COMPILE_DEFINITIONS "")
endif()
