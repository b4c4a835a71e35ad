# What goes into a wheel, `cmake --install`, and CPack's Debian package and source archive. See
# docs/install.md.

# Libraries from environment modules or conda are then found without LD_LIBRARY_PATH.
set_target_properties(parlour PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# pyproject.toml adds the package and the commands to a wheel.
if(SKBUILD)
  install(TARGETS parlour DESTINATION parlour/bin)
  return()
endif()

include(GNUInstallDirs)
set(data "${CMAKE_INSTALL_DATADIR}/parlour")
install(TARGETS parlour)

# For users' own studies. The build folder serves find_package(Parlour) as an installation does.
set_target_properties(parlour_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS parlour_library EXPORT ParlourTargets)
install(DIRECTORY include/parlour TYPE INCLUDE)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Parlour")
install(EXPORT ParlourTargets NAMESPACE Parlour:: DESTINATION "${package}")
export(EXPORT ParlourTargets NAMESPACE Parlour::)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ParlourConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/ParlourConfigVersion.cmake" DESTINATION "${package}")
foreach(name ParlourConfig add_program write_main)
  configure_file(cmake/package/${name}.cmake ${name}.cmake COPYONLY)
  install(FILES cmake/package/${name}.cmake DESTINATION "${package}")
endforeach()

# The launchers and the package find each other by relative paths, so an installation can be moved.
file(RELATIVE_PATH data_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/parlour")
foreach(name plot submit)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/${name})
  file(READ scripts/${name} launcher)
  string(REPLACE "/../python" "/${data_from_bin}/python" launcher "${launcher}")
  file(WRITE "${PROJECT_BINARY_DIR}/packaging/parlour-${name}" "${launcher}")
  install(PROGRAMS "${PROJECT_BINARY_DIR}/packaging/parlour-${name}" TYPE BIN)
endforeach()
file(RELATIVE_PATH program "${CMAKE_INSTALL_FULL_DATADIR}/parlour/python/parlour/bin"
     "${CMAKE_INSTALL_FULL_BINDIR}/parlour")
file(CREATE_LINK "${program}" "${PROJECT_BINARY_DIR}/packaging/parlour" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/packaging/parlour" DESTINATION "${data}/python/parlour/bin")

install(DIRECTORY python configs examples DESTINATION "${data}" PATTERN __pycache__ EXCLUDE)
install(CODE "set(python_folder [[${data}/python]])")
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/install_python_path.cmake")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md CITATION.cff TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Parlour project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
    "Sweeps a short TOML config on every core and writes one reproducible HDF5 file.
Includes the Python package, parlour-plot, parlour-submit (for Slurm) and example configs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# dpkg-shlibdeps adds the libraries that the program really links.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "python3 (>= 3.10), python3-h5netcdf, python3-h5py, python3-matplotlib (>= 3.6), python3-numpy, python3-pandas, python3-tqdm, python3-xarray")
# Python may have left compiled files beside the package, which dpkg would not remove.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/packaging/prerm"
     CONTENT "#!/bin/sh\nset -e\npy3clean --package parlour\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/packaging/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, hdf5-tools, openmpi-bin, slurm-client")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "parlour-${PROJECT_VERSION}")
# The patterns see whole paths, so those for the top folder begin with it, as plain text.
string(REGEX REPLACE "[][().*+?^$|\\]" "\\\\\\0" top "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${top}/(\\.git|\\.env|build|build-[^/]*|dist|_CPack_Packages)(/|$)"
    "^${top}/[^/]*\\.(h5|pdf|png|deb|whl|tar\\.gz|partial|jobs)(/|$)"
    "/(__pycache__|\\.(mypy|pytest|ruff)_cache|\\.ipynb_checkpoints)(/|$)")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/stamp_archive.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
