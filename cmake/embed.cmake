# laggard_embed(TARGET NAME FILE) compiles FILE's bytes into TARGET. Its sources then include
# "embedded/NAME.hpp" and call laggard::embedded::NAME(), which returns a std::string_view.
#
# The build runs this same file as a script to write the definition.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  file(
    WRITE "${OUTPUT}"
    "#include \"${NAME}.hpp\"\n"
    "std::string_view laggard::embedded::${NAME}() {\n"
    "  static constexpr char bytes[] = \"${escaped}\";\n"
    "  return {bytes, sizeof bytes - 1};\n"
    "}\n")
  return()
endif()

function(laggard_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(stem "${PROJECT_BINARY_DIR}/generated/embedded/${name}")
  file(
    CONFIGURE
    OUTPUT "${stem}.hpp"
    CONTENT "#pragma once
#include <string_view>
namespace laggard::embedded {
std::string_view @name@();
}
")
  add_custom_command(
    OUTPUT "${stem}.cpp"
    COMMAND "${CMAKE_COMMAND}" -DNAME=${name} "-DINPUT=${file}" "-DOUTPUT=${stem}.cpp" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.cpp")
  set_source_files_properties("${stem}.cpp" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
