# With TRAINYARD_SANITIZE, every program is checked and writes what it finds into reports/ of the build folder.
# A server and its runners outlive the test that starts them, so their exit codes would tell nobody.

set(TRAINYARD_SANITIZE "" CACHE STRING "What -fsanitize gets, such as address,undefined")
if(NOT TRAINYARD_SANITIZE)
    return()
endif()

add_compile_options(-fsanitize=${TRAINYARD_SANITIZE} -fno-omit-frame-pointer)
add_link_options(-fsanitize=${TRAINYARD_SANITIZE})
add_compile_definitions(_GLIBCXX_ASSERTIONS TRAINYARD_SANITIZED)
if(TRAINYARD_SANITIZE MATCHES fuzzer)
    add_compile_options(-fno-sanitize-recover=all)
    return()
endif()

set(TRAINYARD_REPORTS ${CMAKE_BINARY_DIR}/reports)
add_library(ty_sanitizer_options OBJECT ${PROJECT_SOURCE_DIR}/tests/sanitizers/Options.cpp)
target_compile_definitions(ty_sanitizer_options PRIVATE REPORTS="${TRAINYARD_REPORTS}")
