# The binaries behind the npm package. scripts/build-package.mjs bundles them with wasm/src.
set(KERNLET_FAMILIES "" CACHE STRING "The folders of core/src/ops, and nn, io, graph or onnx, whose functions the binaries have; empty for all")

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
add_library(kernlet_bindings OBJECT ${bindings})
target_include_directories(kernlet_bindings PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(kernlet_bindings PRIVATE kernlet::kernlet)
kernlet_enable_warnings(kernlet_bindings)

# The time is spent in the kernels, which keep -O3. The rest mostly checks and plans, and is built for size.
target_compile_options(kernlet PRIVATE -Oz -flto)
target_compile_options(kernlet_bindings PRIVATE -Oz -flto)

set(runtime_methods wasmMemory)
set(thread_options)
if(KERNLET_THREADS STREQUAL "std")
  # wasm/src/load/emscripten starts the workers through parts of Emscripten that may change in any release.
  if(NOT EMSCRIPTEN_VERSION MATCHES "^4\\.0\\.9($|-)")
    message(FATAL_ERROR "The binary with threads needs Emscripten 4.0.9, not ${EMSCRIPTEN_VERSION}. Build with --no-threads.")
  endif()
  set(runtime_methods wasmMemory,PThread)
  set(thread_options -pthread -Wno-pthreads-mem-growth)
endif()

# Links the operators of `families` with one build of the kernels. What they need of other families comes from the archive.
function(kernlet_add_binary name kernels families)
  list(JOIN families "|" folders)
  add_executable(${name} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:kernlet_bindings> $<TARGET_OBJECTS:kernlet_${kernels}>
                         "$<FILTER:$<TARGET_OBJECTS:kernlet>,INCLUDE,/src/(ops/|io/)?(tensor|${folders})/[^/]+$>")
  target_link_libraries(${name} PRIVATE kernlet::kernlet embind)
  set_target_properties(${name} PROPERTIES SUFFIX .mjs LINKER_LANGUAGE CXX
                                           LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/bindings/host.js)
  target_link_options(
    ${name}
    PRIVATE
    ${thread_options}
    ${ARGN}
    -Wno-version-check
    --js-library=${CMAKE_CURRENT_SOURCE_DIR}/bindings/host.js
    -sMODULARIZE
    -sEXPORT_ES6
    # wasm/src loads the binary and starts the workers, in Node too. Emscripten's code for Node breaks bundlers.
    -sENVIRONMENT=web,worker
    -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory
    -sEXPORTED_RUNTIME_METHODS=${runtime_methods}
    # No eval, so that a strict content security policy allows it.
    -sDYNAMIC_EXECUTION=0
    -sFILESYSTEM=0
    -sTEXTDECODER=2
    # Not emmalloc: it fragments, and overwrites live blocks when it runs out of memory above 2 GiB.
    -sMALLOC=dlmalloc
    -sALLOW_MEMORY_GROWTH
    -sMAXIMUM_MEMORY=4GB
    -sSTACK_SIZE=1MB)
endfunction()

set(every_family "[a-z_]+")
set(families ${KERNLET_FAMILIES})
foreach(family ${families})
  if(NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/core/src/ops/${family} AND NOT family MATCHES "^(nn|io|graph|onnx)$")
    message(FATAL_ERROR "There is no family \"${family}\". They are nn, io, graph, onnx and the folders of core/src/ops.")
  endif()
endforeach()
if(NOT families)
  set(families ${every_family})
endif()
kernlet_add_binary(kernlet_wasm simd128 "${families}")
kernlet_add_binary(kernlet_wasm_relaxed relaxed "${families}")
# The wrappers are written from the operators of a whole binary, whatever the package's own leave out.
kernlet_add_binary(kernlet_catalog simd128 ${every_family} -O0 -sASSERTIONS=0)
