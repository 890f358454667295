cmake_minimum_required(VERSION 3.22)
project(fleetsim VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "A deterministic simulator for the health control plane of a GPU fleet")

option(FLEETSIM_UNITY "Compile each folder as one unit: faster when clean, slower per edit" ON)
option(FLEETSIM_WERROR "Treat warnings as errors" OFF)
option(FLEETSIM_TESTS "Offer the targets 'tests' and 'benchmarks'" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

include(cmake/Targets.cmake)
add_subdirectory(libfleet)
add_subdirectory(sim)

if(FLEETSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
