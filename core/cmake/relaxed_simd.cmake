# Builds the module that src/runtime/relaxed_simd.h describes, and puts its bytes into the library.
file(GLOB relaxed_sources CONFIGURE_DEPENDS src/kernels/relaxed/*.cpp)
add_executable(kernlet_relaxed ${relaxed_sources})
kernlet_configure_target(kernlet_relaxed)
target_include_directories(kernlet_relaxed SYSTEM PRIVATE ${KERNLET_XSIMD_INCLUDE})
target_compile_definitions(kernlet_relaxed PRIVATE KERNLET_TARGET=relaxed KERNLET_TARGET_SIMD128)
target_compile_options(kernlet_relaxed PRIVATE -O3 -fno-unroll-loops -g0 -mrelaxed-simd -fPIC -fvisibility=hidden -fno-sanitize=all)
# -O1 keeps most of wasm-opt away, which would reorder the sums until they spill. These passes only make it smaller,
# and drop the stack pointer, which Clang reads for nothing before a call.
# Its import of the memory must match the main module's: shared or not, and allowed to be as large.
target_link_options(kernlet_relaxed PRIVATE -O1 -g0 -fno-sanitize=all -sSIDE_MODULE=2 -sALLOW_MEMORY_GROWTH
                    -sBINARYEN_EXTRA_PASSES=--coalesce-locals,--vacuum,--remove-unused-module-elements,--strip-target-features
                    -sMAXIMUM_MEMORY=4GB -Wno-version-check -Wno-experimental -Wno-pthreads-mem-growth
                    $<$<STREQUAL:${KERNLET_THREADS},std>:-pthread>)
set_target_properties(kernlet_relaxed PROPERTIES SUFFIX .wasm)

add_custom_command(
  OUTPUT relaxed_module.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:kernlet_relaxed> -DOUTPUT=relaxed_module.cpp
          -DNAME=kernlet_relaxed_module -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS kernlet_relaxed
  VERBATIM)
target_sources(kernlet PRIVATE src/runtime/wasm/relaxed_simd.cpp relaxed_module.cpp)
