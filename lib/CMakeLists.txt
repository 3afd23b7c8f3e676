# Sets `variable` to the sources of the given modules.
function(module_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE ${variable} CONFIGURE_DEPENDS ${patterns})
  return(PROPAGATE ${variable})
endfunction()

# What the project's own targets need to include the private headers.
add_library(laggard_private INTERFACE)
target_include_directories(laggard_private INTERFACE src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(laggard_private INTERFACE fmt::fmt)

# The installed library: layers 0 to 5.
module_sources(sources core numerics io delay codes runtime round workloads stream)
add_library(laggard STATIC ${sources})
add_library(laggard::laggard ALIAS laggard)
target_compile_features(laggard PUBLIC cxx_std_20)
target_compile_definitions(laggard PUBLIC LAGGARD_DETAIL_BOOST=${Boost_VERSION_MINOR})
# At -O2, GCC leaves most plain loops scalar.
target_compile_options(laggard PRIVATE -ftree-vectorize)
target_include_directories(laggard PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(laggard SYSTEM PRIVATE "${LAGGARD_MUPARSER_INCLUDE_DIR}")
# No public function leads to muparser, so a program that links the library needs none.
target_link_libraries(
  laggard
  PUBLIC Boost::headers Threads::Threads
  PRIVATE TBB::tbb fmt::fmt hwy::hwy ZLIB::ZLIB $<BUILD_INTERFACE:Eigen3::Eigen>
          $<BUILD_INTERFACE:${LAGGARD_MUPARSER_LIBRARY}>
          ICU::i18n ICU::uc
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:laggard_private>)

# The optional header, for a program that uses Eigen itself.
add_library(laggard_eigen INTERFACE)
add_library(laggard::eigen ALIAS laggard_eigen)
set_target_properties(laggard_eigen PROPERTIES EXPORT_NAME eigen)
target_include_directories(laggard_eigen INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/eigen>")
target_link_libraries(laggard_eigen INTERFACE laggard Eigen3::Eigen)

# Highway includes each kernel's file once for every instruction set. And the linker must be
# free to leave out what uses muparser.
laggard_compile_by_directory(laggard barycentric.cpp column_scales_kernel.cpp combine.cpp
                             compact_rows_kernels.cpp cubic_spline.cpp dense.cpp lenet5_forward.cpp
                             mirror_product.cpp natural_spline.cpp sketch.cpp expression.cpp
                             workload.cpp)
laggard_embed(laggard lenet5_weights data/lenet5.weights)
laggard_embed(laggard lenet5_parity2 data/lenet5_parity2.weights)
laggard_embed(laggard lenet5_parity4 data/lenet5_parity4.weights)
laggard_embed(laggard model_host src/workloads/model_host.py)
laggard_embed(laggard lenet5_images data/images.idx.gz)
laggard_embed(laggard lenet5_labels data/labels.idx.gz)
laggard_embed(laggard shirts data/shirts.idx.gz)
laggard_embed(laggard shirt_labels data/shirt_labels.idx.gz)

if(NOT LAGGARD_BUILD_PROGRAM)
  return()
endif()

# Layers 6 and 7 serve the program. They have no public headers, and are not installed.
module_sources(sources experiment report demo)
add_library(laggard_lab STATIC ${sources})
target_compile_definitions(laggard_lab PUBLIC LAGGARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  laggard_lab
  PUBLIC laggard laggard_private
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB)

laggard_compile_by_directory(laggard_lab server.cpp)

laggard_embed_page(laggard_lab report_page report)
laggard_embed_page(laggard_lab demo_page demo)
# Beast is large, and the time goes on the scenes.
set_source_files_properties(src/demo/server.cpp PROPERTIES COMPILE_OPTIONS -O0)
