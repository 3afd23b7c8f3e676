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

  # The licences of what the program links or embeds. A wheel keeps them in its dist-info.
  set(licences "${PROJECT_BINARY_DIR}/licenses")
  set(destination "${CMAKE_INSTALL_DOCDIR}/licenses")
  if(SKBUILD)
    set(destination "${SKBUILD_METADATA_DIR}/licenses/third-party")
    set(component COMPONENT python)
  endif()
  foreach(package Boost Eigen3 CLI11 nlohmann_json tomlplusplus pybind11)
    if(${package}_FOUND)
      list(APPEND header_only "${package}=${${package}_DIR}")
    endif()
  endforeach()
  install(
    CODE "execute_process(
      COMMAND [[${CMAKE_COMMAND}]] [[-DOUTPUT=${licences}]] [[-DCMAKE_OBJDUMP=${CMAKE_OBJDUMP}]]
              [[-DPROGRAM=$<TARGET_FILE:laggard_program>]] [[-DHEADER_ONLY=${header_only}]]
              [[-DD3_LICENCE=${LAGGARD_D3_LICENCE}]] -P [[${CMAKE_CURRENT_LIST_DIR}/licences.cmake]]
      COMMAND_ERROR_IS_FATAL ANY)"
    ${component})
  install(DIRECTORY "${licences}/" DESTINATION "${destination}" ${component})
endif()
