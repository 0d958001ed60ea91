kernlet_require_googletest()
kernlet_require_json()
find_package(Threads REQUIRED)

if(NOT TARGET kernlet_reference)
  add_subdirectory(reference)
endif()

file(GLOB tests CONFIGURE_DEPENDS *.cpp golden/*.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
# The tests' own loops are in support/, so optimising the rest would only slow the build.
set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)

add_executable(kernlet_tests ${support} ${tests})
target_include_directories(kernlet_tests PRIVATE . ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(kernlet_tests PRIVATE KERNLET_GOLDEN_DIR="${PROJECT_SOURCE_DIR}/tests/golden/data")
target_link_libraries(kernlet_tests PRIVATE kernlet_reference GTest::gtest_main nlohmann_json::nlohmann_json Threads::Threads)
kernlet_enable_warnings(kernlet_tests)

add_test(NAME core COMMAND kernlet_tests --gtest_brief=1)
