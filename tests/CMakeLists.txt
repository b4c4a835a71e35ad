find_package(GTest REQUIRED)
parlour_find_library(rapidcheck rapidcheck.h)
parlour_find_library(glpk glpk.h)

parlour_precompile(test_headers <gmock/gmock.h> <rapidcheck.h> <rapidcheck/gtest.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock external::rapidcheck)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_compile_definitions(test_support PUBLIC "PARLOUR_TESTS_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC parlour_config parlour_system GTest::gmock GTest::gtest_main
                      external::rapidcheck)
parlour_compile_quickly(test_support test_headers)

# These run the same code as others do, many times over, and would take minutes under the sanitizers.
string(JOIN ":" repetitive "PhysicalForces.Agree*" "*Conformance.HasOne*" "*Conformance.Runs*"
       "*Conformance.Gives*" "*.KeepWhatEach*" "*TheKnown*" "*PublishedRecords*" "*MatchOeis*"
       "PhysicalStudy.WithoutNoise*" "PhysicalKernel.*UsualNoise" "RandomMeans.AreNear*"
       "JengaRandom.AgreesWithTheExact*")

# One program for each folder, linked with the libraries that follow its name.
function(parlour_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  get_filename_component(name ${folder} NAME)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  parlour_compile_quickly(${name}_tests test_headers)
  # Tests compile in half the time at -O1, and the code that they test is optimised in full.
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1
           "--gtest_filter=*$<$<CONFIG:Sanitize>:-${repetitive}>")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

parlour_tests(core)
parlour_tests(study)
parlour_tests(games/cribbage parlour_cribbage)
parlour_tests(games/jenga parlour_jenga external::glpk)
parlour_tests(games/take parlour_take)
parlour_tests(config)
parlour_tests(journal parlour_journal)
parlour_tests(engine parlour_engine)
parlour_tests(user parlour_user parlour_engine)

# The examples take the conformance test too. In one program, each needs its own name for declare().
add_library(example_studies OBJECT)
target_link_libraries(example_studies PRIVATE parlour_options)
foreach(name two-multipliers all-in own-moves)
  set(source "${PROJECT_SOURCE_DIR}/examples/${name}/study.cpp")
  string(MAKE_C_IDENTIFIER "declare_${name}" function)
  target_sources(example_studies PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES COMPILE_DEFINITIONS declare=${function})
endforeach()
parlour_tests(conformance parlour_games parlour_cluster parlour_user example_studies)

# The check of the layers must be able to fail: here the layer `engine` is allowed too little.
add_test(NAME layers
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/src" "-DRULES=engine core"
          -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake")
set_tests_properties(layers PROPERTIES
  PASS_REGULAR_EXPRESSION "engine/job.hpp includes config/config.hpp"
  FAIL_REGULAR_EXPRESSION "engine/[a-z_.]+ includes (core|engine)/")

add_subdirectory(fuzz)
