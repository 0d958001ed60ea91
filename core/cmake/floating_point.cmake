# Kernlet's results need each operation rounded as written, and NaN, infinity and -0 kept. A target's options come after
# those that a parent project sets for everything, so these undo its -ffast-math, -Ofast and each of their parts.
function(kernlet_keep_arithmetic_exact target)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # -Ofast also lets a thread write back memory that it did not change.
    target_compile_options(${target} PRIVATE -fno-allow-store-data-races -fno-single-precision-constant)
  endif()
  # Unoptimised code calls std::isnan and the like instead of inlining them. The linker keeps one copy of each, which may
  # be the program's own, built with fast math.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
  if(NOT EMSCRIPTEN)
    # Linked with fast math, a shared library makes any process that loads it flush subnormal numbers to zero.
    target_link_options(${target} PRIVATE -fno-fast-math -fno-unsafe-math-optimizations -O3)
  endif()
endfunction()
