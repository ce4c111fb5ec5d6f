# By name, so that the static runner gets the static library and everything else the shared one.
trainyard_target(ty_archive FOLDERS archive LINKS archive)

trainyard_target(ty_models
    FOLDERS core document domain wire presentation results snapshot
    LINKS Qt6::Core QCoro6::Coro
    PRIVATE_LINKS ty_archive Boost::headers nlohmann_json::nlohmann_json PkgConfig::RE2 simdjson::simdjson Threads::Threads
        yaml-cpp
    PRECOMPILE ${core_headers})

trainyard_target(ty_client MOC
    FOLDERS client viewmodels
    LINKS ty_models Qt6::Network
    PRIVATE_LINKS Qt6::WebSockets qt6keychain
    PRECOMPILE ${core_headers} <QNetworkAccessManager>)
