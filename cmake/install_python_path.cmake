# Runs while installing, since `cmake --install --prefix` settles the prefix only then. It makes the
# package importable in each Python that searches the prefix, by a .pth file in that Python's site
# folder. That is /usr/lib/python3/dist-packages for the Debian package.
#
# `python_folder` holds the package.
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
cmake_path(ABSOLUTE_PATH python_folder BASE_DIRECTORY "${prefix}")
set(question [[
import pathlib, site, sys
prefix = pathlib.Path(sys.argv[1]).resolve()
folders = [pathlib.Path(name) for name in (*site.getsitepackages(), site.getusersitepackages())]
ours = [folder for folder in folders if folder.parents[2].resolve() == prefix]
print(ours[0].relative_to(ours[0].parents[2]))
]])

set(sites "")
foreach(python "$ENV{PARLOUR_PYTHON}" "${prefix}/bin/python3" python3 /usr/bin/python3)
  execute_process(COMMAND "${python}" -c "${question}" "${prefix}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE site OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(status EQUAL 0)
    list(APPEND sites "${site}")
  endif()
endforeach()
list(REMOVE_DUPLICATES sites)

foreach(site IN LISTS sites)
  cmake_path(APPEND prefix "${site}" parlour.pth OUTPUT_VARIABLE file)
  cmake_path(RELATIVE_PATH python_folder BASE_DIRECTORY "${prefix}/${site}" OUTPUT_VARIABLE line)
  message(STATUS "Installing: $ENV{DESTDIR}${file}")
  file(WRITE "$ENV{DESTDIR}${file}" "${line}\n")
  file(CHMOD "$ENV{DESTDIR}${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${file}")
endforeach()
if(NOT sites)
  message(STATUS "No Python searches ${prefix}. To import parlour, add ${python_folder} to PYTHONPATH")
endif()
