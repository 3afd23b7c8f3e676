# Finds what the build needs, and names all that is missing in one message. Under pip, that message
# is the only help that a user gets.

set(missing_packages)

# Notes a missing dependency, by its name on Debian.
macro(need found debian_package)
  if(NOT ${found})
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

macro(need_package debian_package name)
  find_package(${name} ${ARGN} QUIET)
  need(${name}_FOUND ${debian_package})
endmacro()

function(fail_if_missing)
  if(missing_packages)
    list(JOIN missing_packages " " names)
    message(
      FATAL_ERROR
        "Laggard is compiled from source, and these system packages are missing: ${names}\n"
        "On Debian or Ubuntu, run\n  sudo apt install ${names}\n"
        "Elsewhere, install your system's equivalents, or use the conda environment that "
        "environment.yml describes.")
  endif()
endfunction()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  # The next run must look again.
  unset(CMAKE_CXX_COMPILER CACHE)
  list(APPEND missing_packages g++)
  fail_if_missing()
endif()
enable_language(CXX)

find_package(Threads REQUIRED)
need_package(libboost-dev Boost 1.74 CONFIG)
need_package(libeigen3-dev Eigen3 CONFIG)
need_package(libtbb-dev TBB CONFIG)
need_package(libfmt-dev fmt CONFIG)
need_package(nlohmann-json3-dev nlohmann_json CONFIG)
need_package(libhwy-dev hwy CONFIG)
need_package(zlib1g-dev ZLIB)
need_package(libicu-dev ICU COMPONENTS uc i18n)
# Debian's muparser has no CMake package.
find_path(LAGGARD_MUPARSER_INCLUDE_DIR muParser.h)
find_library(LAGGARD_MUPARSER_LIBRARY muparser)
need(LAGGARD_MUPARSER_INCLUDE_DIR libmuparser-dev)

if(LAGGARD_BUILD_PROGRAM)
  need_package(libcli11-dev CLI11 CONFIG)
  need_package(libspdlog-dev spdlog CONFIG)
  need_package(libtomlplusplus-dev tomlplusplus CONFIG)
  include(cmake/web.cmake)
  need(LAGGARD_D3_LICENCE node-d3)
endif()
if(LAGGARD_BUILD_PYTHON)
  need_package(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    need_package(pybind11-dev pybind11 2.10 CONFIG)
  endif()
endif()
if(LAGGARD_BUILD_TESTS)
  need_package(catch2 Catch2 CONFIG)
endif()
fail_if_missing()
