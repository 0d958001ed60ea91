# The naive operators that the tests compare with and the benchmarks time. Builds natively and with Emscripten.
file(GLOB reference_sources CONFIGURE_DEPENDS *.cpp)
add_library(kernlet_reference STATIC ${reference_sources})
target_include_directories(kernlet_reference PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(kernlet_reference PUBLIC kernlet::kernlet)
target_compile_options(kernlet_reference PRIVATE -ffp-contract=off)
kernlet_enable_warnings(kernlet_reference)
