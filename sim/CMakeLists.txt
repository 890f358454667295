find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)

# The Python module reads its options with the same code.
add_library(fleet_commands STATIC EXCLUDE_FROM_ALL)
fleet_sources(fleet_commands . main.cpp)
target_include_directories(fleet_commands PUBLIC .)
target_compile_definitions(fleet_commands PUBLIC FLEETSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(fleet_commands PUBLIC fleet::study fleet_internal fmt::fmt
                      PRIVATE Boost::program_options)

add_executable(fleetsim main.cpp)
fleet_options(fleetsim)
target_link_libraries(fleetsim PRIVATE fleet_commands)
