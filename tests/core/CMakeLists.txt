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
add_executable(kernlet_tests ${support})
target_include_directories(kernlet_tests PRIVATE . ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(kernlet_tests PRIVATE kernlet_reference GTest::gtest_main)
kernlet_enable_warnings(kernlet_tests)

if(EMSCRIPTEN)
  # What depends on the SIMD128 kernels or on 32-bit sizes. The package's tests cover the rest.
  set(tests conv_transpose2d grid_sample limits poisson_nll_loss pooling quantization)
  list(TRANSFORM tests APPEND _test.cpp)
  target_link_options(kernlet_tests PRIVATE -O1 -Wno-version-check -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                      -sEXIT_RUNTIME)
  set_target_properties(kernlet_tests PROPERTIES SUFFIX .cjs)
else()
  file(GLOB tests CONFIGURE_DEPENDS *.cpp golden/*.cpp)
  kernlet_require_json()
  find_package(Threads REQUIRED)
  target_link_libraries(kernlet_tests PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
  target_compile_definitions(kernlet_tests PRIVATE KERNLET_GOLDEN_DIR="${PROJECT_SOURCE_DIR}/tests/golden/data")
endif()
target_sources(kernlet_tests PRIVATE ${tests})
# The tests' own loops are in support/, so optimising the rest would only slow the build.
set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)

add_test(NAME core COMMAND kernlet_tests --gtest_brief=1)
