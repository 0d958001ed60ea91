# The private module behind the npm package. scripts/build-package.mjs bundles it with wasm/src.
file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
add_executable(kernlet_wasm ${bindings})
target_link_libraries(kernlet_wasm PRIVATE kernlet::kernlet embind)
# No time is spent in the bindings, so they are built for size.
target_compile_options(kernlet_wasm PRIVATE -Oz)
kernlet_enable_warnings(kernlet_wasm)
set_target_properties(kernlet_wasm PROPERTIES OUTPUT_NAME kernlet SUFFIX .mjs)

# The operators only check and plan, and are 30% smaller this way; the kernels keep -O3. -Os does not vectorise, so files
# with hot loops of their own are listed.
target_compile_options(kernlet PRIVATE -Os)
set(hot_sources ops/image.cpp)
list(TRANSFORM hot_sources PREPEND ${PROJECT_SOURCE_DIR}/core/src/)
set_source_files_properties(${hot_sources} TARGET_DIRECTORY kernlet PROPERTIES COMPILE_OPTIONS "-O2;-fno-unroll-loops")

set(runtime_methods wasmMemory)
if(KERNLET_THREADS STREQUAL "std")
  list(APPEND runtime_methods PThread)
  target_link_options(kernlet_wasm PRIVATE -pthread -Wno-pthreads-mem-growth)
endif()
list(JOIN runtime_methods "," runtime_methods)

target_link_options(
  kernlet_wasm
  PRIVATE
  -Wno-version-check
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
