trainyard_target(trainctl PROGRAM FOLDERS . LINKS ty_client CLI11::CLI11 PkgConfig::SSH PRECOMPILE ${core_headers} <QNetworkAccessManager>)
# One unit, since CLI11 takes longer to compile than all the commands together.
set_target_properties(trainctl PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# The commands only parse and print, so they are optimised for size, which compiles a third faster.
target_compile_options(trainctl PRIVATE $<$<CONFIG:Release>:-Oz>)
