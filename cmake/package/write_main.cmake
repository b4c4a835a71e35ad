# Run as a script before a user's program is linked. It writes and compiles MAIN.cpp, which holds
# main() and the text of all the user's code: the sources, the headers that they include, and the
# macros that the build defines. The hash of that text tells one version of a study from another.
cmake_minimum_required(VERSION 3.21)

function(add_files_of folder sources includes definitions options)
  separate_arguments(words UNIX_COMMAND "${flags}")
  list(TRANSFORM definitions PREPEND -D)
  list(TRANSFORM includes PREPEND -I)
  list(APPEND words ${options} ${definitions} ${includes})
  list(FILTER words INCLUDE REGEX "^-[DUI].")
  list(FILTER sources INCLUDE REGEX "[.](c|cc|cpp|cxx|C)$")
  if(NOT sources)
    return()
  endif()
  execute_process(COMMAND "${compiler}" -std=c++20 -MM -MT rule ${words} -x c++ ${sources}
                  WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE rules COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\\n" " " rules "${rules}")
  string(REPLACE "'" "\\'" rules "${rules}")
  string(REPLACE "$$" "$" rules "${rules}")
  separate_arguments(names UNIX_COMMAND "${rules}")
  list(FILTER names EXCLUDE REGEX "^rule:$|/parlour/study[.]hpp$")
  foreach(name IN LISTS names)
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${folder}" NORMALIZE)
    cmake_path(RELATIVE_PATH name BASE_DIRECTORY "${top}")
    list(APPEND files "${name}")
  endforeach()
  list(FILTER words INCLUDE REGEX "^-[DU]")
  list(APPEND macros ${words})
  set(files "${files}" PARENT_SCOPE)
  set(macros "${macros}" PARENT_SCOPE)
endfunction()

include("${MAIN}.cmake")

list(REMOVE_DUPLICATES files)
list(SORT files)
set(digits "")
foreach(name IN LISTS files)
  string(HEX "==> ${name} <==\n" heading)
  file(READ "${top}/${name}" content HEX)
  string(APPEND digits "${heading}${content}0a")
endforeach()
if(macros)
  list(JOIN macros "\n" lines)
  string(HEX "==> macros <==\n${lines}\n" content)
  string(APPEND digits "${content}")
endif()
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")

file(WRITE "${MAIN}.cpp" "namespace parlour::user {
class Catalog;
void declare(Catalog&);
int run_program(int, char**, void (*)(Catalog&), const char*, const char*);
}
int main(int count, char** words) {
  return parlour::user::run_program(count, words, parlour::user::declare, \"${program}\", \"${escaped}\");
}
")
execute_process(COMMAND "${compiler}" -std=c++20 -fPIC -c "${MAIN}.cpp" -o "${MAIN}.o"
                COMMAND_ERROR_IS_FATAL ANY)
