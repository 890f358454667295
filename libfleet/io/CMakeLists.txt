find_package(Boost 1.74 REQUIRED CONFIG)
find_package(BZip2 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(fleet_io STATIC)
add_library(fleet::io ALIAS fleet_io)
fleet_sources(fleet_io src)
fleet_embed(fleet_io policies/*.yaml tables/* traces/catalog.yaml web/*.html web/css/* web/js/*)
target_include_directories(fleet_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(
  fleet_io
  PUBLIC fleet::core
  PRIVATE Boost::headers BZip2::BZip2 ${CCTZ_LIBRARY} Eigen3::Eigen fmt::fmt simdjson::simdjson
          Threads::Threads ${YAML_CPP_LIBRARIES} ZLIB::ZLIB ${ZSTD_LIBRARY})
