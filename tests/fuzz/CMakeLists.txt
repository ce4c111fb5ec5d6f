trainyard_target(fuzz-parsers PROGRAM LINKS ty_server)
add_dependencies(tests fuzz-parsers)
if(TRAINYARD_SANITIZE MATCHES fuzzer)
    target_compile_definitions(fuzz-parsers PRIVATE TRAINYARD_LIBFUZZER)
    target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
endif()

# Each folder has a target's seeds, and every input with which it has ever failed.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true inputs/*)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME target)
    trainyard_test(fuzz ${target} fuzz-parsers --${target} ${folder})
endforeach()
