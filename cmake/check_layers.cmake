# Run as a script at every build. Each of RULES is a layer's folder in SOURCE_DIR, followed by the
# layers that it may include.
cmake_minimum_required(VERSION 3.21)

# A game is a layer of its own.
function(layer_of path result)
  string(REGEX MATCH "^(games/[^/]+/|[^/]+/)" folder "${path}")
  string(REGEX REPLACE "/$" "" folder "${folder}")
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

foreach(rule ${RULES})
  string(REPLACE " " ";" layers "${rule}")
  list(GET layers 0 layer)
  set(allowed_in_${layer} ${layers})
endforeach()

file(GLOB_RECURSE files RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/*.?pp")
foreach(file ${files})
  layer_of("${file}" layer)
  file(STRINGS "${SOURCE_DIR}/${file}" includes REGEX "^#include [\"<]")
  foreach(line ${includes})
    string(REGEX REPLACE "^#include .([^\">]+).*" "\\1" header "${line}")
    layer_of("${header}" used)
    if(line MATCHES "<" AND NOT EXISTS "${SOURCE_DIR}/${header}")
      continue()
    endif()
    if(header MATCHES "\\.\\./" OR NOT used IN_LIST allowed_in_${layer})
      message(SEND_ERROR "src/${file} includes ${header}, which the layer ${layer} may not use. "
                         "src/CMakeLists.txt lists what each layer may.")
    endif()
  endforeach()
endforeach()
