include(CMakeFindDependencyMacro)

find_dependency(Threads)
find_dependency(Boost 1.74 CONFIG)
# The library is static, so its private dependencies are linked too.
find_dependency(TBB CONFIG)
find_dependency(fmt CONFIG)
find_dependency(hwy CONFIG)
find_dependency(ZLIB)
find_dependency(ICU COMPONENTS uc i18n)
# Only laggard::eigen needs it.
find_package(Eigen3 CONFIG QUIET)

include("${CMAKE_CURRENT_LIST_DIR}/laggard-targets.cmake")
