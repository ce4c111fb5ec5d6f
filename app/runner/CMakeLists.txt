add_subdirectory(system)
add_subdirectory(format)
add_subdirectory(transfer)
add_subdirectory(container)
add_subdirectory(cluster)
add_subdirectory(pod)

trainyard_target(trainyard-runner PROGRAM LINKS ty_container ty_runpod nlohmann_json::nlohmann_json)
# The shell hooks become constants of the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shell/hooks.bash shell/hooks.sh shell/own-copy.bash
    shell/stand-ins.bash)
file(READ shell/own-copy.bash own_copy)
file(READ shell/stand-ins.bash stand_ins)
file(READ shell/hooks.bash bash_hooks)
file(READ shell/hooks.sh posix_hooks)
file(CONFIGURE OUTPUT ShellHookTexts.cpp @ONLY CONTENT [[
#include "app/runner/ShellHooks.h"
const char* const ty::runner::bashHooks = R"hooks(@own_copy@@stand_ins@@bash_hooks@)hooks";
const char* const ty::runner::posixHooks = R"hooks(@posix_hooks@)hooks";
]])
target_sources(trainyard-runner PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ShellHookTexts.cpp)
# What the static libarchive needs, which must follow it on the linker's command line.
target_link_libraries(trainyard-runner PRIVATE ty_transfer ty_archive archive acl bz2 lzma nettle z zstd)
# Static, so that the one file can be copied to any node or into any container. The sanitizers cannot work in such a program.
if(NOT TRAINYARD_SANITIZE)
    target_link_options(trainyard-runner PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
endif()
