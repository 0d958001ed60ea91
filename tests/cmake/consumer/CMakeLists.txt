# A user's project. consumer.test.mjs copies it out of the checkout and adds examples/resnet18.cpp and the manual's
# programs.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
enable_testing()

# The project's own choice, which must not reach Kernlet's code.
add_compile_options(-ffast-math)
add_link_options(-ffast-math)

# Both ways of building from source use one folder, so that switching between them compiles nothing again.
if(METHOD STREQUAL "add_subdirectory")
  add_subdirectory(${KERNLET_CHECKOUT} _deps/kernlet-build)
elseif(METHOD STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(kernlet SOURCE_DIR ${KERNLET_CHECKOUT})
  FetchContent_MakeAvailable(kernlet)
else()
  find_package(kernlet 0.1 REQUIRED)
endif()

file(GLOB sources *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE kernlet::kernlet)
endforeach()
