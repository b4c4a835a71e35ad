# One library for each layer. USES names all the layers that it may include, and every build checks
# that it includes no other.
function(parlour_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  # The games' commands are compiled with the catalog, so that they share the cost of JSON.
  if(folder STREQUAL "games")
    file(GLOB sources CONFIGURE_DEPENDS games/*.cpp games/*/commands/*.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/games/[a-z]+/commands/[a-z_]+[.]cpp$")
  endif()
  get_filename_component(name ${folder} NAME)
  set(target parlour_${name})
  add_library(${target} STATIC ${sources})
  list(TRANSFORM layer_USES REPLACE "^(games/)?(.+)$" "parlour_\\2" OUTPUT_VARIABLE used)
  target_link_libraries(${target} PUBLIC parlour_options ${used} ${layer_LIBRARIES})
  parlour_compile_quickly(${target} parlour_headers)
  string(JOIN " " rule ${folder} ${layer_USES})
  set_property(DIRECTORY APPEND PROPERTY layer_rules "${rule}")
endfunction()

parlour_precompile(parlour_headers)
parlour_layer(core LIBRARIES external::hwy external::xxhash external::gmpxx external::gmp)
parlour_layer(system USES core)
parlour_layer(study USES core LIBRARIES nlohmann_json::nlohmann_json)
parlour_layer(games/cribbage USES core study LIBRARIES external::flint)
parlour_layer(games/jenga USES core study)
parlour_layer(games/take USES core study)
parlour_layer(games USES study games/cribbage games/jenga games/take)
parlour_layer(user USES core study)
parlour_layer(config USES core study LIBRARIES tomlplusplus::tomlplusplus external::mpfr Iconv::Iconv)
parlour_layer(chunk USES core study LIBRARIES external::isal external::deflate)
parlour_layer(journal USES core system study chunk)
parlour_layer(result USES core system study chunk)
parlour_layer(engine USES core system study config chunk journal result)
parlour_layer(cluster USES core system study journal engine)
parlour_layer(cli USES core system study games config journal result engine cluster
              LIBRARIES CLI11::CLI11)

set_property(DIRECTORY APPEND PROPERTY layer_rules "main games user config cli")
add_executable(parlour main/parlour.cpp)
target_link_libraries(parlour PRIVATE parlour_cli)

# All of the program once more, for users' own studies. It shows only <parlour/study.hpp>, and brings
# its other libraries along, so a study is built with none of their headers.
if(NOT SKBUILD)
  add_library(parlour_library SHARED main/library.cpp)
  add_library(Parlour::Parlour ALIAS parlour_library)
  target_link_libraries(parlour_library PRIVATE parlour_cli parlour_user)
  # Nothing in the library itself calls what users' code does.
  target_link_options(parlour_library PRIVATE
    "LINKER:--whole-archive,$<TARGET_FILE:parlour_user>,--no-whole-archive" LINKER:-Bsymbolic-functions)
  target_include_directories(parlour_library INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
  target_compile_features(parlour_library INTERFACE cxx_std_20)
  target_compile_options(parlour_library INTERFACE -ffp-contract=off)
  set_target_properties(parlour_library PROPERTIES
    OUTPUT_NAME parlour EXPORT_NAME Parlour SOVERSION "${PROJECT_VERSION}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

get_directory_property(rules layer_rules)
add_custom_target(parlour_layers
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}" "-DRULES=${rules}"
          -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake" VERBATIM)

target_link_libraries(parlour_system PRIVATE spdlog::spdlog)
target_link_libraries(parlour_result PRIVATE hdf5::hdf5_hl hdf5::hdf5)
if(HDF5_IS_PARALLEL)
  target_link_libraries(parlour_result PRIVATE MPI::MPI_C)
endif()
if(PARLOUR_MPI AND MPI_C_FOUND)
  target_compile_definitions(parlour_cluster PRIVATE PARLOUR_HAS_MPI=1)
  target_link_libraries(parlour_cluster PRIVATE MPI::MPI_C)
else()
  target_compile_definitions(parlour_cluster PRIVATE PARLOUR_HAS_MPI=0)
endif()

# No loop in these layers runs once for each item, and they compile far faster this way.
foreach(target parlour_system parlour_games parlour_config parlour_engine parlour_cluster parlour_cli)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  # A newer g++ then passes over the precompiled headers, which does no harm.
  set_target_properties(${target} PROPERTIES PCH_WARN_INVALID OFF)
endforeach()

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(parlour_version BYPRODUCTS "${version_source}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${version_source}" -P "${PROJECT_SOURCE_DIR}/cmake/version.cmake" VERBATIM)
target_sources(parlour_system PRIVATE "${version_source}")
set_source_files_properties("${version_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(parlour_system parlour_version)

add_dependencies(parlour parlour_layers)
set_target_properties(parlour PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
