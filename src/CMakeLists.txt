file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|mount|tool)/([^/]+/)?[^/]+$")
file(GLOB mount_sources CONFIGURE_DEPENDS mount/*.c)
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tool/*.c)

# The programs link these objects, so that they run from anywhere; other programs get libeden.so.
add_library(eden_objects OBJECT ${library_sources})
set_target_properties(eden_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(eden_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(eden_objects PRIVATE EDEN_VERSION="${PROJECT_VERSION}")
target_compile_options(eden_objects PRIVATE $<$<BOOL:${EDEN_FUZZ}>:-fsanitize=fuzzer-no-link>)
target_link_libraries(eden_objects PUBLIC PkgConfig::DECODING Threads::Threads m)

add_library(eden SHARED)
target_link_libraries(eden PRIVATE eden_objects)
target_include_directories(eden INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(eden PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_executable(edentool ${tool_sources} cli/cli.c)
target_link_libraries(edentool PRIVATE eden_objects PkgConfig::TOOL)

if(FUSE_FOUND)
    add_executable(edenfs ${mount_sources} cli/cli.c)
    target_compile_definitions(edenfs PRIVATE FUSE_USE_VERSION=${EDEN_FUSE_API})
    target_link_libraries(edenfs PRIVATE eden_objects PkgConfig::FUSE)
else()
    message(WARNING "libfuse3 was not found, so edentool is built but edenfs is not.")
endif()
