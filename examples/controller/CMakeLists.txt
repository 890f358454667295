cmake_minimum_required(VERSION 3.22)
project(controller LANGUAGES CXX)

find_package(fleetsim 1.0 REQUIRED COMPONENTS io)

add_executable(controller main.cpp)
target_link_libraries(controller PRIVATE fleet::io)
