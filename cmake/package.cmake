# `cpack` makes a tarball of what is installed, and on Debian and its kin a .deb.

set(CPACK_PACKAGE_CONTACT "The Laggard project")
set(CPACK_PACKAGE_DESCRIPTION
    "The laggard program with its teaching demo, and the C++ library with its headers.")
set(CPACK_PACKAGE_FILE_NAME "laggard-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)

find_program(LAGGARD_SHLIBDEPS dpkg-shlibdeps)
if(LAGGARD_SHLIBDEPS AND NOT DEFINED ENV{CONDA_PREFIX})
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # For building against the library.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-dev, libtbb-dev, libfmt-dev, libhwy-dev, zlib1g-dev, libicu-dev")
endif()

include(CPack)
