add_library(fleet_core INTERFACE)
add_library(fleet::core ALIAS fleet_core)
target_include_directories(fleet_core INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(fleet_core INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, and the same input must give the same bytes everywhere.
target_compile_options(fleet_core INTERFACE -ffp-contract=off)

add_subdirectory(io)
add_subdirectory(study)
