add_library(fleet_study STATIC)
add_library(fleet::study ALIAS fleet_study)
fleet_sources(fleet_study src)
target_include_directories(fleet_study PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(fleet_study PRIVATE FLEETSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(fleet_study PUBLIC fleet::io PRIVATE fmt::fmt Threads::Threads)
