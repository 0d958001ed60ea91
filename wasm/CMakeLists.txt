# The private module behind the npm package. scripts/build-package.mjs bundles it with wasm/src.
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
add_executable(kernlet_wasm ${bindings})
target_link_libraries(kernlet_wasm PRIVATE kernlet::kernlet embind)
# No time is spent in the bindings, so they are built for size.
target_compile_options(kernlet_wasm PRIVATE -Oz -flto -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
kernlet_enable_warnings(kernlet_wasm)
set_target_properties(kernlet_wasm PROPERTIES OUTPUT_NAME kernlet SUFFIX .mjs
                                              LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/bindings/host.js)

# The download has a budget. The kernels keep -O3; the rest of the core mostly checks and plans, and is built for size.
target_compile_options(kernlet PRIVATE -Os -flto -fno-rtti)
function(kernlet_compile_sources options)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/core/src/)
  file(GLOB sources ${ARGN})
  set_source_files_properties(${sources} TARGET_DIRECTORY kernlet PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()
# -Os does not vectorise, which these files' own loops need.
kernlet_compile_sources("-O2;-fno-unroll-loops;-fno-lto" ops/image.cpp)
# In float32, these loop over no elements.
kernlet_compile_sources(
  -Oz
  geometry/conv_phases.cpp ops/*_module.cpp ops/adaptive_max_pool2d.cpp ops/conv2d.cpp ops/conv_transpose2d.cpp
  ops/conv/packed_weight.cpp ops/dimensions.cpp ops/gradients/conv_transpose2d_backward.cpp
  ops/interpolate.cpp ops/layers.cpp ops/npy*.cpp
  ops/pixel_matrix.cpp ops/pooling.cpp ops/safetensors*.cpp ops/shapes.cpp ops/trace.cpp
  runtime/call.cpp runtime/json*.cpp runtime/names.cpp runtime/tensor.cpp runtime/text.cpp)
# The compiler may call these functions from code that it generates after link-time optimisation.
set_source_files_properties(bindings/engine_math.cpp bindings/terminate.cpp PROPERTIES COMPILE_OPTIONS "-fno-builtin;-fno-lto")

set(runtime_methods wasmMemory)
if(KERNLET_THREADS STREQUAL "std")
  list(APPEND runtime_methods PThread)
  target_sources(kernlet_wasm PRIVATE bindings/threads/small_blocks.cpp)
  set_source_files_properties(bindings/threads/small_blocks.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-lto")
  target_link_options(kernlet_wasm PRIVATE -pthread -Wno-pthreads-mem-growth)
else()
  # 2.5 kB less to download than the default allocator.
  target_link_options(kernlet_wasm PRIVATE -sMALLOC=emmalloc)
  # 1.2 kB less: alike functions compress better side by side. The symbol map keeps their names until they are sorted.
  target_link_options(kernlet_wasm PRIVATE --emit-symbol-map -sBINARYEN_EXTRA_PASSES=-O3,--reorder-functions-by-name)
endif()
list(JOIN runtime_methods "," runtime_methods)

target_link_options(
  kernlet_wasm
  PRIVATE
  -Wno-version-check
  -fno-rtti
  --js-library=${CMAKE_CURRENT_SOURCE_DIR}/bindings/host.js
  -sMODULARIZE
  -sEXPORT_ES6
  # wasm/src loads the binary and starts the workers, in Node too. Emscripten's code for Node breaks bundlers.
  -sENVIRONMENT=web,worker
  -sINCOMING_MODULE_JS_API=instantiateWasm
  -sEXPORTED_RUNTIME_METHODS=${runtime_methods}
  # No eval, so that a strict content security policy allows it.
  -sDYNAMIC_EXECUTION=0
  -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH
  -sMAXIMUM_MEMORY=4GB
  -sSTACK_SIZE=1MB)
