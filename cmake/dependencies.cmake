# A conda environment's compiler must get that environment's headers, even where the system has
# other versions of them.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/bin/" position)
if(DEFINED ENV{CONDA_PREFIX} AND position EQUAL 0)
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
if(PARLOUR_MPI)
  find_package(MPI COMPONENTS C)
endif()

# A precompiled header serves only files that are compiled with the same options.
target_link_libraries(parlour_options INTERFACE fmt::fmt Threads::Threads)

# Defines external::<name> for a library that has no CMake package on some supported system.
function(parlour_find_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(external::${name} UNKNOWN IMPORTED)
  set_target_properties(external::${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

parlour_find_library(hwy hwy/highway.h)
parlour_find_library(isal isa-l/igzip_lib.h)
parlour_find_library(xxhash xxhash.h)
parlour_find_library(gmp gmp.h)
parlour_find_library(gmpxx gmpxx.h)
parlour_find_library(mpfr mpfr.h)
parlour_find_library(flint flint/flint.h)
