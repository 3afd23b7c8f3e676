file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
pybind11_add_module(laggard_python NO_EXTRAS ${sources})
target_link_libraries(laggard_python PRIVATE laggard_lab)
laggard_compile_by_directory(laggard_python)
# It only passes things on, and pybind11 is slow to optimise.
target_compile_options(laggard_python PRIVATE -O1)

# The build tree holds a whole package, for PYTHONPATH=build/python.
set(package "${PROJECT_BINARY_DIR}/python/laggard")
set_target_properties(laggard_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}"
                                                INSTALL_RPATH_USE_LINK_PATH ON)
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS laggard/*.py laggard/*.pyi laggard/py.typed)
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${package}/bin" SYMBOLIC)

install(TARGETS laggard_python DESTINATION laggard COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS laggard_program DESTINATION laggard/bin COMPONENT python EXCLUDE_FROM_ALL)
