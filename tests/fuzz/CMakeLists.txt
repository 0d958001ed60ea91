add_library(kernlet_fuzz_harness OBJECT harness.cpp)
target_include_directories(kernlet_fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(kernlet_fuzz_harness PUBLIC kernlet::kernlet)
target_link_options(kernlet_fuzz_harness INTERFACE -fsanitize=fuzzer LINKER:--wrap=_Znwm,--wrap=_Znam)
kernlet_enable_warnings(kernlet_fuzz_harness)

# Each test replays corpus/<name>, which holds seeds and past findings, and then tries a fixed sequence of mutations.
set(operators_length 256)
set(parsers_length 256)
set(onnx_length 2048)
foreach(name onnx operators parsers)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE kernlet_fuzz_harness)
  kernlet_enable_warnings(fuzz_${name})
  set(new_inputs ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${new_inputs})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=30000 -timeout=20 -len_control=0
                                     -max_len=${${name}_length} ${new_inputs} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endforeach()

target_sources(fuzz_operators PRIVATE arguments.cpp call.cpp)
# It finds the operators in the registry, so nothing else pulls them in.
set_target_properties(fuzz_operators PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,kernlet,kernlet::kernlet")
