cmake_policy(VERSION 3.21)

# parlour_add_program(NAME SOURCE...) builds `parlour` with the studies that the sources declare.
function(parlour_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE Parlour::Parlour)
  # Without a build type CMake would not optimise at all.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3>)

  # The sources go into the program just before it is linked, which follows any edit to them.
  set(main "${CMAKE_CURRENT_BINARY_DIR}/${name}-main")
  target_link_options(${name} PRIVATE "${main}.o" LINKER:--allow-shlib-undefined)
  add_custom_command(TARGET ${name} PRE_LINK VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DMAIN=${main}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_main.cmake")
  # By the end of the folder, the target has all its sources and libraries.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _parlour_list_sources [[${name}]] [[${main}]])")
endfunction()

# Tells write_main.cmake how the program is compiled, and each library of this project that it links.
function(_parlour_list_sources name main)
  set(text "set(program [[${name}]])\nset(top [==[${CMAKE_CURRENT_SOURCE_DIR}]==])\n")
  string(APPEND text "set(compiler [==[${CMAKE_CXX_COMPILER}]==])\nset(flags [==[${CMAKE_CXX_FLAGS}]==])\n")
  set(left ${name})
  set(seen "")
  while(left)
    list(POP_FRONT left target)
    if(target IN_LIST seen OR NOT TARGET "${target}" OR target STREQUAL "Parlour::Parlour")
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(APPEND left ${libraries})
    list(REMOVE_ITEM left libraries-NOTFOUND)
    string(APPEND text "add_files_of(")
    foreach(property SOURCE_DIR SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
      string(APPEND text " [==[$<TARGET_PROPERTY:${target},${property}>]==]")
    endforeach()
    string(APPEND text ")\n")
  endwhile()
  file(GENERATE OUTPUT "${main}.cmake" CONTENT "${text}" CONDITION $<COMPILE_LANGUAGE:CXX>)
endfunction()
