find_package(benchmark REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)

add_executable(benchmarks EXCLUDE_FROM_ALL)
fleet_sources(benchmarks .)
target_include_directories(benchmarks PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(benchmarks PRIVATE FLEETSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(benchmarks PRIVATE fleet::study fleet_internal benchmark::benchmark Eigen3::Eigen fmt::fmt
                                         simdjson::simdjson)
