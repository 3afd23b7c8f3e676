include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/laggard")

install(TARGETS laggard laggard_eigen EXPORT laggard-targets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY lib/include/laggard lib/eigen/laggard TYPE INCLUDE)
install(EXPORT laggard-targets NAMESPACE laggard:: DESTINATION "${package_dir}")

# A program written against one release works with every later one.
write_basic_package_version_file(laggard-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/laggard-config.cmake "${PROJECT_BINARY_DIR}/laggard-config-version.cmake"
        DESTINATION "${package_dir}")

install(FILES LICENSE TYPE DOC)
install(FILES lib/data/README.md TYPE DOC RENAME embedded-data.md)
if(TARGET laggard_program)
  install(TARGETS laggard_program)
endif()
