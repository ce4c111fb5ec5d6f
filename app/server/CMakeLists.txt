trainyard_target(ty_server MOC
    FOLDERS access api backup curves engines host http jobs library scheduler storage telemetry usage viewers webhooks
    LINKS ty_common ty_models Qt6::Network
    PRIVATE_LINKS archive Boost::headers OpenSSL::SSL PkgConfig::RE2 PkgConfig::SODIUM ${SQLITECPP_LIBRARY} SQLite::SQLite3
        Threads::Threads
    PRECOMPILE ${core_headers})

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE bundled CONFIGURE_DEPENDS
    ${resources}/environments/*.yaml ${resources}/environments/*.yml
    ${resources}/python/*.py ${resources}/templates/*.py ${resources}/templates/*.prototxt ${resources}/templates/*.yaml)
qt_add_resources(ty_server server BASE ${resources} PREFIX /
    FILES ${bundled} ${resources}/openapi.yaml ${resources}/viewers.yaml)

trainyard_target(trainyard-server PROGRAM LINKS ty_server)
