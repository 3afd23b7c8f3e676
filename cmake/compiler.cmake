# How the project's own targets are compiled. None of this reaches a consumer of the library.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(LAGGARD_CCACHE ccache)
if(LAGGARD_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the build directory, the wheel's build reuses the program's objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_BINARY_DIR}" "${LAGGARD_CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wnon-virtual-dtor)
# Options structs are filled by designated initialisers that name only some of their fields.
add_compile_options(-Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies in plain std::string concatenation (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(LAGGARD_WERROR)
  add_compile_options(-Werror)
endif()

if(LAGGARD_SANITIZE)
  add_compile_options(-fsanitize=${LAGGARD_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LAGGARD_SANITIZE})
  # Asio has fences, which ThreadSanitizer does not model; what they order is also under locks.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()

# Nearly all of the compiler's time goes on headers, so a target's sources are compiled a directory at
# a time. File-local names must therefore differ within a directory. Any further arguments are files
# to compile alone.
function(laggard_compile_by_directory target)
  if(NOT LAGGARD_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR "${source}" is_ours)
    if(is_ours AND NOT name IN_LIST ARGN)
      cmake_path(RELATIVE_PATH directory)
      string(MAKE_C_IDENTIFIER "${directory}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
