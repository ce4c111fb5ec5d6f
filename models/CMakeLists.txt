# By name, so that the static runner gets the static libraries and everything else the shared ones.
trainyard_target(ty_archive FOLDERS archive LINKS archive)

trainyard_target(ty_readers
    FOLDERS readers
    PRIVATE_LINKS Boost::headers nlohmann_json::nlohmann_json SQLiteCpp sqlite3 -lyaml-cpp z
    PRECOMPILE ${standard_headers})

if(TRAINYARD_RUNNER_ONLY)
    return()
endif()

# A library of its own, so that a commit rebuilds one line.
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/BuildVersion.cpp)
add_custom_target(version_source BYPRODUCTS ${version_source}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${version_source}
        -P ${PROJECT_SOURCE_DIR}/cmake/BuildVersion.cmake
    COMMENT "Naming the build")
add_library(ty_version STATIC ${version_source})
set_target_properties(ty_version PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

trainyard_target(ty_models
    FOLDERS core document domain wire presentation results snapshot
    LINKS ty_readers ty_version Qt6::Core QCoro6::Coro
    PRIVATE_LINKS ty_archive Boost::headers nlohmann_json::nlohmann_json PkgConfig::RE2 simdjson::simdjson Threads::Threads
        yaml-cpp
    PRECOMPILE ${core_headers})

trainyard_target(ty_client MOC
    FOLDERS client viewmodels
    LINKS ty_models Qt6::Network
    PRIVATE_LINKS Qt6::WebSockets qt6keychain
    PRECOMPILE ${core_headers} <QNetworkAccessManager>)
