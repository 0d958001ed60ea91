# Stops with the reason if the compiler cannot build Kernlet, rather than with pages of errors minutes into the build.
function(kernlet_check_compiler)
  set(found "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER})")
  set(advice "Use g++ 12, Clang 13 or later: name it with -DCMAKE_CXX_COMPILER in a new build folder.")
  # CMake also sets this for clang-cl.
  if(MSVC)
    message(FATAL_ERROR "Kernlet cannot be built with ${found}: it needs the vector extensions and the options of GCC "
                        "or Clang, which MSVC's command line lacks. On Windows, build in WSL. ${advice}")
  endif()

  set(oldest_GNU 12)
  set(oldest_Clang 13)
  set(oldest ${oldest_${CMAKE_CXX_COMPILER_ID}})
  if(oldest AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
    message(FATAL_ERROR "Kernlet cannot be built with ${found}, which is too old. ${advice}")
  endif()

  # A version says nothing of other vendors' compilers, or of the standard library that Clang finds.
  if(NOT KERNLET_COMPILER_WORKS)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(newest_features [=[
      #include <bit>
      #include <concepts>
      #include <numbers>
      #include <span>
      enum class Lane { kFirst };
      using enum Lane;
      static_assert(std::bit_cast<int>(kFirst) == 0);
      static_assert(__has_builtin(__builtin_shufflevector), "no __builtin_shufflevector");
    ]=])
    try_compile(KERNLET_COMPILER_WORKS SOURCE_FROM_VAR features.cpp newest_features CXX_STANDARD 20 OUTPUT_VARIABLE log)
  endif()
  if(NOT KERNLET_COMPILER_WORKS)
    string(REGEX MATCH "error[^\n]*" first_error "${log}")
    message(FATAL_ERROR "Kernlet cannot be built with ${found}: it or its standard library lacks a part of C++20 or of "
                        "GCC's vector extensions (${first_error}). ${advice}")
  endif()
endfunction()
kernlet_check_compiler()
