cmake_minimum_required(VERSION 3.25)
project(
  laggard
  VERSION 0.1.0
  DESCRIPTION "An asynchronous actor runtime for coded computing"
  LANGUAGES NONE)

option(LAGGARD_BUILD_PROGRAM "Build the laggard program" ${PROJECT_IS_TOP_LEVEL})
option(LAGGARD_BUILD_TESTS "Build the tests and the examples" OFF)
option(LAGGARD_BUILD_PYTHON "Build the Python package" OFF)
option(LAGGARD_UNITY "Compile each directory as one file, which is faster from cold" ON)
option(LAGGARD_WERROR "Treat compiler warnings as errors" $ENV{LAGGARD_WERROR})
set(LAGGARD_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(LAGGARD_BUILD_TESTS OR LAGGARD_BUILD_PYTHON)
  set(LAGGARD_BUILD_PROGRAM ON)
endif()

include(cmake/dependencies.cmake)
include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/embed.cmake)

add_subdirectory(lib)
if(LAGGARD_BUILD_PROGRAM)
  add_subdirectory(apps/laggard)
endif()
if(LAGGARD_BUILD_PYTHON)
  add_subdirectory(lib/python)
endif()
if(LAGGARD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(apps/examples)
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
  include(cmake/package.cmake)
endif()
