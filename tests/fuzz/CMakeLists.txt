if(NOT TARGET kernlet_reference)
  add_subdirectory(../core/reference reference)
  # Only the library's coverage should steer the fuzzer.
  target_compile_options(kernlet_reference PRIVATE -fno-sanitize=all -O2)
endif()

add_library(kernlet_fuzz_harness OBJECT arguments.cpp harness.cpp)
target_include_directories(kernlet_fuzz_harness PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(kernlet_fuzz_harness PUBLIC kernlet_reference)
target_link_options(kernlet_fuzz_harness INTERFACE -fsanitize=fuzzer LINKER:--wrap=_Znwm,--wrap=_Znam)
kernlet_enable_warnings(kernlet_fuzz_harness)

# Each test replays corpus/<name>, which holds seeds and past findings, and then tries a fixed sequence of mutations.
foreach(name operators companions parsers)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE kernlet_fuzz_harness)
  kernlet_enable_warnings(fuzz_${name})
  set(new_inputs ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${new_inputs})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=30000 -timeout=20 -len_control=0 -max_len=256
                                     ${new_inputs} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endforeach()
