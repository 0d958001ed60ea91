if(TARGET kernlet_avx2)
  add_test(NAME kernel_symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
                                       "-DOBJECTS=$<TARGET_OBJECTS:kernlet_avx2>;$<TARGET_OBJECTS:kernlet_avx512>"
                                       -P ${CMAKE_CURRENT_SOURCE_DIR}/check_kernel_symbols.cmake)
endif()
