file(GLOB sources CONFIGURE_DEPENDS subject/*.cpp)
add_executable(laggard_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(laggard_bench PRIVATE laggard laggard_private TBB::tbb)
laggard_compile_by_directory(laggard_bench)
