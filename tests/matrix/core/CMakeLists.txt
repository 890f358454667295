# The core as a user's project would build it, with the flags that fleet::core exports.
cmake_minimum_required(VERSION 3.22)
project(thaw LANGUAGES CXX)

set(FLEETSIM_CORE_ONLY ON CACHE BOOL "")
add_subdirectory(../../.. fleetsim)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_executable(thaw thaw.cpp)
target_link_libraries(thaw PRIVATE fleet::core Boost::headers Eigen3::Eigen)
