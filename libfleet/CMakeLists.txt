add_library(fleet_core INTERFACE)
add_library(fleet::core ALIAS fleet_core)
target_include_directories(fleet_core INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(fleet_core INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, and the same input must give the same bytes everywhere.
target_compile_options(fleet_core INTERFACE -ffp-contract=off)

if(NOT FLEETSIM_CORE_ONLY)
  find_package(Boost 1.74 REQUIRED CONFIG)
  find_package(Eigen3 3.4 REQUIRED NO_MODULE)
  include(${PROJECT_SOURCE_DIR}/cmake/fleetsim-dependencies.cmake)
  if(fleetsim_missing)
    message(FATAL_ERROR "fleet::io needs ${fleetsim_missing}. "
                        "With -DFLEETSIM_CORE_ONLY=ON, fleet::core needs nothing.")
  endif()
  add_subdirectory(src)
endif()
