# What `cmake --install` puts in place for find_package(kernlet).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kernlet)
install(TARGETS kernlet EXPORT kernlet-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/kernlet TYPE INCLUDE)
install(EXPORT kernlet-targets NAMESPACE kernlet:: DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/THIRD_PARTY_NOTICES.md
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kernlet)

get_target_property(library_type kernlet TYPE)
configure_file(cmake/kernlet-config.cmake.in package/kernlet-config.cmake @ONLY)
write_basic_package_version_file(package/kernlet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/ DESTINATION ${package_dir})
