cmake_minimum_required(VERSION 3.18)
project(edenfs VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Mounts the archives of Eden Studios' racing games as ordinary files")

include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(EDEN_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined or thread")
option(EDEN_WERROR "Treat warnings as errors" OFF)
option(EDEN_FUZZ "Build the libFuzzer targets, which needs Clang" OFF)
option(BUILD_TESTING "Build the tests, where cmocka is installed" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
# Fused multiplication would make models differ from one processor to the next.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off -fno-math-errno -fno-trapping-math
                    $<$<BOOL:${EDEN_WERROR}>:-Werror>)
if(EDEN_SANITIZE)
    string(REPLACE undefined undefined,float-cast-overflow EDEN_SANITIZE ${EDEN_SANITIZE})
    add_compile_options(-fsanitize=${EDEN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${EDEN_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DECODING REQUIRED IMPORTED_TARGET libpng libdeflate jansson libcjson
                  liblzma libzstd flac samplerate)
# These two bring many more, so they are loaded only when a source needs them.
pkg_check_modules(ON_DEMAND REQUIRED IMPORTED_TARGET libarchive sndfile)
pkg_check_modules(TOOL REQUIRED IMPORTED_TARGET jansson zlib)
pkg_check_modules(FUSE IMPORTED_TARGET fuse3>=3.10)

add_subdirectory(src)
enable_testing()
add_subdirectory(tests)
add_subdirectory(contrib)
include(contrib/packaging/install.cmake)
