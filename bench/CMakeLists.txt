if(NOT TARGET kernlet_reference)
  add_subdirectory(../tests/core/reference reference)
endif()

# Copied for the same reason as xsimd: Emscripten must not see the rest of the host's include folder.
kernlet_require_json()
get_target_property(json_folders nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
string(REGEX REPLACE "^\\$<BUILD_INTERFACE:([^>]*)>.*" "\\1" json_folders "${json_folders}")
list(GET json_folders 0 json_folder)
file(COPY ${json_folder}/nlohmann DESTINATION json-include)

add_library(kernlet_workloads STATIC native/calls.cpp native/inputs.cpp)
target_include_directories(kernlet_workloads SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/json-include)
target_link_libraries(kernlet_workloads PUBLIC kernlet_reference)
target_compile_options(kernlet_workloads PRIVATE -ffp-contract=off)
kernlet_enable_warnings(kernlet_workloads)

add_executable(kernlet_contestant native/contestant.cpp native/multiply_add.cpp)
target_link_libraries(kernlet_contestant PRIVATE kernlet_workloads)
kernlet_enable_warnings(kernlet_contestant)

if(EMSCRIPTEN)
  # The baseline is scalar WebAssembly, although it links a library that is built with SIMD.
  target_compile_options(kernlet_reference PRIVATE -fno-vectorize -fno-slp-vectorize)
  set_target_properties(kernlet_contestant PROPERTIES SUFFIX .cjs)
  target_link_options(kernlet_contestant PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)

  add_executable(kernlet_multiply_add native/multiply_add.cpp)
  set_target_properties(kernlet_multiply_add PROPERTIES OUTPUT_NAME multiply_add SUFFIX .wasm)
  target_compile_options(kernlet_multiply_add PRIVATE -msimd128 -mrelaxed-simd)
  target_link_options(kernlet_multiply_add PRIVATE -fwasm-exceptions --no-entry -sEXPORTED_FUNCTIONS=_multiply_add)
  return()
endif()

set(peak_options -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND peak_options -march=native)
endif()
set_source_files_properties(native/multiply_add.cpp PROPERTIES COMPILE_OPTIONS "${peak_options}")

kernlet_require_benchmark()
add_executable(kernlet_benchmarks native/suite.cpp)
target_link_libraries(kernlet_benchmarks PRIVATE kernlet_workloads benchmark::benchmark)
target_compile_definitions(kernlet_benchmarks PRIVATE KERNLET_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads.json")
kernlet_enable_warnings(kernlet_benchmarks)
