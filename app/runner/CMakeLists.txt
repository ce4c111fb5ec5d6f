trainyard_target(ty_runner
    FOLDERS agent container kubernetes results setup slurm supervisor transfer
    LINKS ty_common ty_readers
    PRIVATE_LINKS ty_archive nettle nlohmann_json::nlohmann_json z
    PRECOMPILE ${standard_headers})
# The shell scripts become constants of the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS setup/shell/hooks.bash setup/shell/hooks.sh setup/shell/own-copy.bash
    setup/shell/stand-ins.bash setup/shell/tools.sh setup/shell/build.sh setup/shell/add.sh)
file(READ setup/shell/tools.sh tools)
file(READ setup/shell/build.sh build)
file(READ setup/shell/add.sh add)
file(READ setup/shell/own-copy.bash own_copy)
file(READ setup/shell/stand-ins.bash stand_ins)
file(READ setup/shell/hooks.bash bash_hooks)
file(READ setup/shell/hooks.sh posix_hooks)
file(CONFIGURE OUTPUT ShellHookTexts.cpp @ONLY CONTENT [[
#include "app/runner/setup/Installer.h"
#include "app/runner/setup/ShellHooks.h"
const char* const ty::runner::buildScript = R"script(@tools@@build@)script";
const char* const ty::runner::addScript = R"script(@tools@@add@)script";
const char* const ty::runner::bashHooks = R"hooks(@own_copy@@stand_ins@@bash_hooks@)hooks";
const char* const ty::runner::posixHooks = R"hooks(@posix_hooks@)hooks";
]])
target_sources(ty_runner PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ShellHookTexts.cpp)

trainyard_target(trainyard-runner PROGRAM LINKS ty_runner)
# What the static libarchive needs, which must follow it on the linker's command line.
target_link_libraries(trainyard-runner PRIVATE ty_archive archive acl bz2 lzma nettle z zstd)
# Static, so that the one file can be copied to any node or into any container. The sanitizers cannot work in such a program.
if(NOT TRAINYARD_SANITIZE)
    target_link_options(trainyard-runner PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
endif()
