# How the project's own targets are compiled. None of this reaches a consumer of the library.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(LAGGARD_CCACHE ccache)
if(LAGGARD_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${LAGGARD_CCACHE}")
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
