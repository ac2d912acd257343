# Installs what was built, with the files that find_package and pkg-config read.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/parlcg)
set(pkg_config_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY include/parlcg TYPE INCLUDE PATTERN .clang-* EXCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(TARGETS ${exported_targets} EXPORT parlcg)
install(EXPORT parlcg NAMESPACE parlcg:: FILE parlcgConfig.cmake DESTINATION ${package_folder})

# Every release keeps what earlier ones offered.
write_basic_package_version_file(parlcgConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/parlcgConfigVersion.cmake DESTINATION ${package_folder})

# The folders are given from the .pc file's own, so that the prefix can be chosen or moved later.
function(parlcg_install_pkg_config name)
    cmake_parse_arguments(PARSE_ARGV 1 pc "" "REQUIRES;HEADERS;LIBS;PRIVATE_LIBS" "")
    cmake_path(ABSOLUTE_PATH pc_HEADERS BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(RELATIVE_PATH pc_HEADERS BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    configure_file(cmake/parlcg.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkg_config_folder})
endfunction()

parlcg_install_pkg_config(parlcg-headers HEADERS ${CMAKE_INSTALL_INCLUDEDIR})
if(PARLCG_LIBRARY)
    install(PROGRAMS ${shared_library} DESTINATION ${CMAKE_INSTALL_LIBDIR})
    install(FILES ${static_library} DESTINATION ${CMAKE_INSTALL_LIBDIR})
    list(JOIN system_libraries " -l" system_flags)
    parlcg_install_pkg_config(parlcg HEADERS ${CMAKE_INSTALL_INCLUDEDIR}
        LIBS "-L\${libdir} -lparlcg" PRIVATE_LIBS "-l${system_flags}")
endif()
if(PARLCG_FORTRAN)
    install(DIRECTORY ${fortran_modules}/ DESTINATION ${installed_fortran_modules})
    parlcg_install_pkg_config(parlcg-fortran REQUIRES parlcg HEADERS ${installed_fortran_modules}
        LIBS "-L\${libdir} -lparlcg_fortran")
endif()
