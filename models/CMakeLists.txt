# By name, so that the static runner gets the static libraries and everything else the shared ones.
trainyard_target(ty_archive FOLDERS archive LINKS archive)

trainyard_target(ty_readers
    FOLDERS readers
    PRIVATE_LINKS Boost::headers nlohmann_json::nlohmann_json SQLiteCpp sqlite3 -lyaml-cpp z
    PRECOMPILE ${standard_headers})

trainyard_target(ty_models
    FOLDERS core document domain wire presentation results snapshot
    LINKS ty_readers Qt6::Core QCoro6::Coro
    PRIVATE_LINKS ty_archive Boost::headers nlohmann_json::nlohmann_json PkgConfig::RE2 simdjson::simdjson Threads::Threads
        yaml-cpp
    PRECOMPILE ${core_headers})

trainyard_target(ty_client MOC
    FOLDERS client viewmodels
    LINKS ty_models Qt6::Network
    PRIVATE_LINKS Qt6::WebSockets qt6keychain
    PRECOMPILE ${core_headers} <QNetworkAccessManager>)
