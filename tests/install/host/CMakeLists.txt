cmake_minimum_required(VERSION 3.16)
project(host C CXX)
find_package(surfsim 0.1 REQUIRED COMPONENTS io)
# Large projects ask more than once.
find_package(surfsim REQUIRED)

add_executable(etch_c etch.c)
target_link_libraries(etch_c PRIVATE surfsim::surfsim)

configure_file(etch.c etch.cpp COPYONLY)
add_executable(etch_cpp etch.cpp)
target_compile_definitions(etch_cpp PRIVATE WITH_IO)
target_link_libraries(etch_cpp PRIVATE surfsim::io)
