# A game that uses an installed Thud. tools/check-install brings first.c and read_scene.c.
cmake_minimum_required(VERSION 3.22)
project(game C CXX)

find_package(thud 1 REQUIRED COMPONENTS io)

function(add_program name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_program(first_static first.c thud::thud)
add_program(first_shared first.c thud::shared)
add_program(read_scene_static read_scene.c thud::io)
add_program(read_scene_shared read_scene.c thud::io_shared)
add_program(from_cpp from_cpp.cpp thud::thud)
