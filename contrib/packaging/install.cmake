# What `cmake --install` lays down, and the .deb that `cpack` makes of it.
set(contrib ${PROJECT_SOURCE_DIR}/contrib)
set(data ${CMAKE_INSTALL_DATADIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/eden)

install(TARGETS edentool)
install(TARGETS eden EXPORT eden)
install(DIRECTORY include/eden TYPE INCLUDE)
install(EXPORT eden NAMESPACE eden:: FILE eden-config.cmake DESTINATION ${package_folder})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(eden-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/eden-config-version.cmake DESTINATION ${package_folder})

# Relative to the file itself, so that it holds for any prefix given at install time.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${contrib}/packaging/eden.pc.in eden.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/eden.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(section 1 3 5 7)
    file(GLOB pages man/*.${section})
    install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES ${contrib}/completions/edenfs.bash DESTINATION ${data}/bash-completion/completions RENAME edentool)
# Debian's zsh looks in one folder under /usr and in the other under /usr/local.
foreach(folder site-functions vendor-completions)
    install(FILES ${contrib}/completions/_edenfs DESTINATION ${data}/zsh/${folder})
endforeach()

# dpkg-shlibdeps finds neither libraries that are loaded on demand, nor fusermount3.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libsndfile1")

if(TARGET edenfs)
    install(TARGETS edenfs)
    # Beside edenfs, so that it also runs from the build folder.
    configure_file(${contrib}/desktop/edenfs-open edenfs-open COPYONLY)
    install(PROGRAMS ${contrib}/desktop/edenfs-open TYPE BIN)
    install(FILES ${contrib}/completions/edenfs.bash DESTINATION ${data}/bash-completion/completions RENAME edenfs)
    install(FILES ${contrib}/desktop/edenfs.desktop DESTINATION ${data}/applications)
    install(FILES ${contrib}/desktop/edenfs.xml DESTINATION ${data}/mime/packages)
    configure_file(${contrib}/packaging/update-databases.cmake.in update-databases.cmake @ONLY)
    install(SCRIPT ${PROJECT_BINARY_DIR}/update-databases.cmake)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", fuse3")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xdg-utils, libnotify-bin")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The edenfs maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Shows the archives and discs of V-Rally 2 and Need for Speed: Porsche Unleashed\nas folders of PNG, OBJ, glTF and WAV files.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
