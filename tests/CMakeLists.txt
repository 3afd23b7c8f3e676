find_package(Catch2 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# Tests spend far longer in the compiler than on the processor.
add_compile_options($<$<CONFIG:Release>:-O0>)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC LAGGARD_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC laggard laggard_private Catch2::Catch2 Eigen3::Eigen
                                          hwy::hwy ZLIB::ZLIB)

# One program a room, named ROOM_tests.
add_custom_target(library_tests)
foreach(room core numerics io delay codes runtime round workloads)
  file(GLOB sources CONFIGURE_DEPENDS ${room}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${room}_tests ${sources})
  target_link_libraries(${room}_tests PRIVATE test_support)
  add_dependencies(library_tests ${room}_tests)
  add_test(NAME ${room} COMMAND ${room}_tests)
  set_tests_properties(${room} PROPERTIES LABELS library)
endforeach()
