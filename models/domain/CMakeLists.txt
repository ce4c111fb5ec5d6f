trainyard_target(ty_domain
    LINKS Qt6::Core
    PRIVATE_LINKS nlohmann_json::nlohmann_json simdjson::simdjson yaml-cpp
    PRECOMPILE <QtCore>)
