# Sets KERNLET_XSIMD_INCLUDE to a folder that holds xsimd alone. A prefix's whole include folder would put the
# host's C library ahead of a cross compiler's.
set(KERNLET_XSIMD_DIR "" CACHE PATH "A folder that holds xsimd/xsimd.hpp; found or fetched if empty")

set(xsimd_parent "${KERNLET_XSIMD_DIR}")
if(NOT xsimd_parent)
  find_package(xsimd 14.2 CONFIG QUIET NO_CMAKE_FIND_ROOT_PATH)
  if(xsimd_FOUND)
    get_target_property(xsimd_parent xsimd INTERFACE_INCLUDE_DIRECTORIES)
  else()
    message(STATUS "Fetching xsimd 14.2. To build with no network, set KERNLET_XSIMD_DIR.")
    include(FetchContent)
    # Only the headers are wanted: a SOURCE_SUBDIR with no CMakeLists.txt keeps xsimd's targets out of the build.
    FetchContent_Declare(xsimd GIT_REPOSITORY https://github.com/xtensor-stack/xsimd.git GIT_TAG 14.2.0 GIT_SHALLOW ON
                         SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(xsimd)
    set(xsimd_parent "${xsimd_SOURCE_DIR}/include")
  endif()
endif()

set(KERNLET_XSIMD_INCLUDE "${CMAKE_CURRENT_BINARY_DIR}/xsimd-include")
file(COPY "${xsimd_parent}/xsimd" DESTINATION "${KERNLET_XSIMD_INCLUDE}")
