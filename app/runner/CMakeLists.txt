add_subdirectory(system)
add_subdirectory(format)
add_subdirectory(transfer)
add_subdirectory(container)
add_subdirectory(cluster)
add_subdirectory(pod)

trainyard_target(trainyard-runner PROGRAM LINKS ty_container ty_runpod nlohmann_json::nlohmann_json)
# What the static libarchive needs, which must follow it on the linker's command line.
target_link_libraries(trainyard-runner PRIVATE ty_transfer ty_archive archive acl bz2 lzma nettle z zstd)
# Static, so that the one file can be copied to any node or into any container. The sanitizers cannot work in such a program.
if(NOT TRAINYARD_SANITIZE)
    target_link_options(trainyard-runner PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
endif()
