# A conda environment's compiler must get that environment's headers, even where the system has
# other versions of them.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/bin/" position)
if(DEFINED ENV{CONDA_PREFIX} AND position EQUAL 0)
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

# An old library or compiler must fail here, and not half way through the build: the set-up scripts
# then go on to their next route.
set(least_GNU 12)
set(least_Clang 14)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${least_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Parlour needs g++ ${least_GNU} or clang ${least_Clang}, or later, and "
                      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Iconv REQUIRED)
find_package(HDF5 1.10.3 REQUIRED COMPONENTS C HL)
find_package(fmt 9 REQUIRED)
find_package(spdlog 1.10 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# A parallel HDF5 includes mpi.h, though Parlour writes from one process.
if(HDF5_IS_PARALLEL)
  find_package(MPI REQUIRED COMPONENTS C)
elseif(PARLOUR_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(TARGET MPI::MPI_C)
  target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

# A precompiled header serves only files that are compiled with the same options.
target_link_libraries(parlour_options INTERFACE fmt::fmt Threads::Threads OpenMP::OpenMP_CXX)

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
parlour_find_library(deflate libdeflate.h)
parlour_find_library(xxhash xxhash.h)
parlour_find_library(gmp gmp.h)
parlour_find_library(gmpxx gmpxx.h)
parlour_find_library(mpfr mpfr.h)
parlour_find_library(flint flint/flint.h)

# Those give their versions only as macros: the three that follow `least`.
function(parlour_require_version name header least major minor patch)
  string(REPLACE "." ", " least_numbers "${least}")
  set(CMAKE_REQUIRED_INCLUDES "${${name}_INCLUDE_DIR}" "${gmp_INCLUDE_DIR}")
  check_cxx_source_compiles("
    #include <array>
    #include <${header}>
    static_assert(std::array{${major}, ${minor}, ${patch}} >= std::array{${least_numbers}});
    int main() {}" ${name}_is_new_enough)
  if(NOT ${name}_is_new_enough)
    unset(${name}_is_new_enough CACHE)
    message(FATAL_ERROR "Parlour needs ${name} ${least} or later, and "
                        "${${name}_INCLUDE_DIR}/${header} is older or does not compile.")
  endif()
endfunction()

include(CheckCXXSourceCompiles)
parlour_require_version(hwy hwy/highway.h 1.0.3 HWY_MAJOR HWY_MINOR HWY_PATCH)
parlour_require_version(isal isa-l.h 2.30.0 ISAL_MAJOR_VERSION ISAL_MINOR_VERSION ISAL_PATCH_VERSION)
parlour_require_version(xxhash xxhash.h 0.8.0 XXH_VERSION_MAJOR XXH_VERSION_MINOR XXH_VERSION_RELEASE)
parlour_require_version(mpfr mpfr.h 4.0.0 MPFR_VERSION_MAJOR MPFR_VERSION_MINOR MPFR_VERSION_PATCHLEVEL)
parlour_require_version(flint flint/flint.h 2.9.0
                        __FLINT_VERSION __FLINT_VERSION_MINOR __FLINT_VERSION_PATCHLEVEL)
