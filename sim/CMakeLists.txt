find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)

add_executable(fleetsim)
fleet_sources(fleetsim .)
target_include_directories(fleetsim PRIVATE .)
target_compile_definitions(fleetsim PRIVATE FLEETSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(fleetsim PRIVATE fleet::study fleet_internal fmt::fmt Boost::program_options)
