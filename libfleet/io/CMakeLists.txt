add_library(fleet_io STATIC)
add_library(fleet::io ALIAS fleet_io)
fleet_sources(fleet_io src)
fleet_embed(fleet_io policies/*.yaml tables/* traces/catalog.yaml web/*.html web/css/* web/js/*)
target_include_directories(fleet_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(
  fleet_io
  PUBLIC fleet::core
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen> BZip2::BZip2
          fleetsim::cctz fleetsim::zstd fmt::fmt LibLZMA::LibLZMA simdjson::simdjson Threads::Threads
          ${YAML_CPP_LIBRARIES} ZLIB::ZLIB)
