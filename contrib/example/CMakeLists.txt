# Builds against an installed libeden: cmake -S contrib/example -B build-example
cmake_minimum_required(VERSION 3.18)
project(eden_example C)

find_package(eden REQUIRED)
add_executable(list_models list_models.c)
target_link_libraries(list_models PRIVATE eden::eden)
