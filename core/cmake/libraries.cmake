# The libraries that are compiled into Kernlet, from source on every platform.

# Sets KERNLET_<NAME>_INCLUDE to a folder that holds the library's FILES alone. A prefix's whole include folder would
# put the host's C library ahead of a cross compiler's.
#
# They come from the first of: KERNLET_<NAME>_DIR; an installed CMake PACKAGE of that version; the folder that npm
# installs in a checkout; and FOLDER of what FETCH, the arguments of FetchContent_Declare, downloads.
function(kernlet_supply_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;NPM;FOLDER" "FILES;FETCH")
  string(TOUPPER ${name} upper)
  list(JOIN arg_FILES " and " listed)
  set(KERNLET_${upper}_DIR "" CACHE PATH "A folder that holds ${listed}; found or fetched if empty")

  set(parent "${KERNLET_${upper}_DIR}")
  if(NOT parent AND arg_PACKAGE)
    find_package(${name} ${arg_PACKAGE} CONFIG QUIET NO_CMAKE_FIND_ROOT_PATH)
    if(${name}_FOUND)
      get_target_property(parent ${name} INTERFACE_INCLUDE_DIRECTORIES)
    endif()
  endif()
  if(NOT parent AND arg_NPM AND EXISTS "${PROJECT_SOURCE_DIR}/node_modules/${arg_NPM}")
    set(parent "${PROJECT_SOURCE_DIR}/node_modules/${arg_NPM}/${arg_FOLDER}")
  endif()
  if(NOT parent)
    message(STATUS "Fetching ${name}. To build with no network, set KERNLET_${upper}_DIR.")
    include(FetchContent)
    # Under a name of Kernlet's, and with a SOURCE_SUBDIR that has no CMakeLists.txt, so that the library's targets stay
    # out of the build and a parent project can fetch its own copy.
    FetchContent_Declare(kernlet_${name} ${arg_FETCH} SOURCE_SUBDIR no-targets)
    FetchContent_MakeAvailable(kernlet_${name})
    set(parent "${kernlet_${name}_SOURCE_DIR}/${arg_FOLDER}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-include")
  list(TRANSFORM arg_FILES PREPEND "${parent}/")
  file(COPY ${arg_FILES} DESTINATION "${folder}")
  set(KERNLET_${upper}_INCLUDE "${folder}" PARENT_SCOPE)
endfunction()

kernlet_supply_library(
  xsimd FILES xsimd PACKAGE 14.2 FOLDER include
  FETCH GIT_REPOSITORY https://github.com/xtensor-stack/xsimd.git GIT_TAG 14.2.0 GIT_SHALLOW ON)
# Only a release has miniz as one source file.
kernlet_supply_library(
  miniz FILES miniz.c miniz.h NPM miniz.c FOLDER .
  FETCH URL https://github.com/richgel999/miniz/releases/download/3.1.0/miniz-3.1.0.zip)
kernlet_supply_library(
  protozero FILES protozero NPM protozero FOLDER include
  FETCH GIT_REPOSITORY https://github.com/mapbox/protozero.git GIT_TAG v1.5.1 GIT_SHALLOW ON)
