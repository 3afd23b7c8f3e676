find_package(nlohmann_json CONFIG REQUIRED)

# Only the fuzz preset has libFuzzer to link with. Elsewhere the targets are just kept compiling.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(LAGGARD_SANITIZE MATCHES fuzzer)
  add_executable(laggard_fuzz ${sources})
  target_link_options(laggard_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(laggard_fuzz OBJECT ${sources})
endif()
target_include_directories(laggard_fuzz PRIVATE ..)
target_link_libraries(laggard_fuzz PRIVATE laggard_lab nlohmann_json::nlohmann_json)
laggard_compile_by_directory(laggard_fuzz)
