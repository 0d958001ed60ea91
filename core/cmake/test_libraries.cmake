# The libraries of the tests and benchmarks: an installed one if this compiler can use it, otherwise fetched.
include_guard()
include(FetchContent)

# Sets `result` to whether `package` is installed and `target` links. One built against another C++ library (conda's
# beside a system compiler, or the host's in a cross build) is found but does not.
function(kernlet_find_usable result package target source)
  string(CONCAT project "cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\n"
                "find_package(${package} CONFIG QUIET)\nadd_executable(probe probe.cpp)\n"
                "target_compile_features(probe PRIVATE cxx_std_20)\n"
                "target_link_libraries(probe $<TARGET_NAME_IF_EXISTS:${target}>)\n")
  set(folder "${CMAKE_BINARY_DIR}/probe-${package}")
  if(NOT ${result})
    file(WRITE "${folder}/CMakeLists.txt" "${project}")
    file(WRITE "${folder}/probe.cpp" "${source}")
    try_compile(${result} PROJECT probe SOURCE_DIR "${folder}"
                CMAKE_FLAGS "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" "-D${package}_DIR=${${package}_DIR}")
  endif()
endfunction()

# Defines GTest::gtest, GTest::gtest_main and GTest::gmock.
macro(kernlet_require_googletest)
  if(NOT FETCHCONTENT_SOURCE_DIR_GOOGLETEST)
    kernlet_find_usable(KERNLET_GTEST_USABLE GTest GTest::gmock_main "#include <gmock/gmock.h>\nTEST(A, B) {}\n")
  endif()
  if(KERNLET_GTEST_USABLE)
    find_package(GTest CONFIG REQUIRED)
  else()
    # Debian's googletest package is the sources.
    if(EXISTS /usr/src/googletest/CMakeLists.txt)
      set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST /usr/src/googletest CACHE PATH "GoogleTest's sources")
    endif()
    set(INSTALL_GTEST OFF)
    FetchContent_Declare(googletest GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.17.0
                         GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(googletest)
  endif()
  include(GoogleTest)
endmacro()

# Defines benchmark::benchmark and benchmark::benchmark_main.
macro(kernlet_require_benchmark)
  kernlet_find_usable(KERNLET_BENCHMARK_USABLE benchmark benchmark::benchmark
                      "#include <benchmark/benchmark.h>\nBENCHMARK_MAIN();\n")
  if(KERNLET_BENCHMARK_USABLE)
    find_package(benchmark CONFIG REQUIRED)
  else()
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    set(BENCHMARK_ENABLE_WERROR OFF)
    FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.4
                         GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(benchmark)
  endif()
endmacro()

# Defines nlohmann_json::nlohmann_json. It is only headers, so the host's serves a cross build too.
macro(kernlet_require_json)
  if(NOT TARGET nlohmann_json::nlohmann_json)
    # Beside CMake is where the pinned toolchain has it, and Emscripten does not look there by itself.
    find_package(nlohmann_json 3.11 CONFIG QUIET PATHS "${CMAKE_ROOT}/../.." NO_CMAKE_FIND_ROOT_PATH)
  endif()
  if(NOT TARGET nlohmann_json::nlohmann_json)
    FetchContent_Declare(nlohmann_json GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0
                         GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(nlohmann_json)
  endif()
endmacro()
