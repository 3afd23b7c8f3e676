# Tests spend far longer in the compiler than on the processor.
add_compile_options($<$<CONFIG:Release>:-O0>)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
# Multiprecision arithmetic is the exception.
set_source_files_properties(support/oracles.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC LAGGARD_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC laggard::eigen laggard_private Catch2::Catch2
                                          hwy::hwy ZLIB::ZLIB)

# One program for each module, named MODULE_tests.
function(add_module_tests module)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  add_executable(${module}_tests ${sources})
  target_link_libraries(${module}_tests PRIVATE ${ARGN} test_support)
  laggard_compile_by_directory(${module}_tests)
  add_test(NAME ${module} COMMAND ${module}_tests)
endfunction()

add_custom_target(library_tests)
foreach(module core numerics io delay codes runtime round stream faults workloads released)
  add_module_tests(${module})
  add_dependencies(library_tests ${module}_tests)
  set_tests_properties(${module} PROPERTIES LABELS library)
endforeach()
# A million seeds are another exception.
target_compile_options(faults_tests PRIVATE $<$<CONFIG:Release>:-O1>)
# The soaks weigh the heap, and glibc counts the freed blocks that its threads keep as still in use.
set_tests_properties(faults PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
add_module_tests(experiment laggard_lab)
add_module_tests(demo laggard_lab)
add_subdirectory(fuzz)

# The program and the package, as a user runs them, against NumPy and SciPy.
find_package(Python REQUIRED COMPONENTS Interpreter)
function(add_pytest name)
  add_test(
    NAME ${name}
    COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(
    TEST ${name}
    PROPERTY ENVIRONMENT "LAGGARD=$<TARGET_FILE:laggard_program>" PYTHONDONTWRITEBYTECODE=1
             "LAGGARD_BUILD_DIR=${PROJECT_BINARY_DIR}" "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()

# The long simulations are a test of their own, so that they run beside the rest.
set(simulations models plan_round quarter_more sweep)
list(TRANSFORM simulations REPLACE "(.+)" "program/test_\\1.py")
list(TRANSFORM simulations PREPEND --ignore= OUTPUT_VARIABLE without_simulations)
add_pytest(program program workloads released/test_released_program.py
           released/test_released_files.py ${without_simulations})
add_pytest(simulations ${simulations})
if(LAGGARD_BUILD_PYTHON)
  add_pytest(python python released/test_released_package.py)
endif()
