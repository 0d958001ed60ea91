# A user's project. consumer.test.mjs copies it out of the checkout and adds example.cpp from the README.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
enable_testing()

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

foreach(program example calls)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE kernlet::kernlet)
endforeach()
