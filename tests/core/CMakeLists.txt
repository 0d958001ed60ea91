if(EMSCRIPTEN)
  # GoogleTest must handle exceptions as the library does.
  add_compile_options(-fwasm-exceptions)
  set(gtest_disable_pthreads ON CACHE BOOL "" FORCE)
endif()
kernlet_require_googletest()

if(NOT TARGET kernlet_reference)
  add_subdirectory(reference)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB_RECURSE tests CONFIGURE_DEPENDS *.cpp)
list(FILTER tests EXCLUDE REGEX "/(reference|support)/[^/]+$")
if(EMSCRIPTEN)
  # What depends on the SIMD128 kernels or on 32-bit sizes. The package's tests cover the rest.
  list(FILTER tests INCLUDE REGEX
       "/((conv|elementwise|image|loss|matmul|pool|quantize|reduce|sample)/[^/]+|(limits|long_sums|variants)_test.cpp)$")
endif()

add_library(kernlet_test_support OBJECT ${support})
target_include_directories(kernlet_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(kernlet_test_support PUBLIC kernlet_reference GTest::gtest_main)
kernlet_enable_warnings(kernlet_test_support)

add_library(kernlet_test_cases OBJECT ${tests})
target_link_libraries(kernlet_test_cases PUBLIC kernlet_test_support)
# The tests' own loops are in support/, so optimising the rest would only slow the build.
target_compile_options(kernlet_test_cases PRIVATE -O0)
kernlet_enable_warnings(kernlet_test_cases)
if(KERNLET_PRECOMPILE_HEADERS)
  target_precompile_headers(kernlet_test_cases PRIVATE <gtest/gtest.h> <kernlet/kernlet.h>)
  # It shows that the public headers are enough.
  set_source_files_properties(api/public_names_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(kernlet_tests)
target_link_libraries(kernlet_tests PRIVATE kernlet_test_cases kernlet_test_support)

if(EMSCRIPTEN)
  # Its own objects come before the library, so the linker takes no kernels from there.
  add_executable(kernlet_tests_relaxed EXCLUDE_FROM_ALL $<TARGET_OBJECTS:kernlet_relaxed>)
  target_link_libraries(kernlet_tests_relaxed PRIVATE kernlet_test_cases kernlet_test_support)
  foreach(program kernlet_tests kernlet_tests_relaxed)
    target_link_options(${program} PRIVATE -O1 -Wno-version-check -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                        -sEXIT_RUNTIME)
    set_target_properties(${program} PROPERTIES SUFFIX .cjs)
  endforeach()
else()
  kernlet_require_json()
  find_package(Threads REQUIRED)
  target_link_libraries(kernlet_test_cases PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
  target_compile_definitions(kernlet_test_cases PRIVATE KERNLET_GOLDEN_DIR="${PROJECT_SOURCE_DIR}/tests/golden/data"
                                                        KERNLET_ONNX_DIR="${PROJECT_SOURCE_DIR}/tests/onnx/data")
  # The golden runner finds the operators in the registry, so nothing else pulls them in.
  set_target_properties(kernlet_tests PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,kernlet,kernlet::kernlet")
endif()

# In shards, which CTest runs side by side: under a sanitizer or QEMU the tests take minutes.
foreach(shard RANGE 3)
  add_test(NAME core_${shard} COMMAND kernlet_tests --gtest_brief=1)
  set_tests_properties(core_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()
