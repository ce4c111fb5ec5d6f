trainyard_target(ty_common FOLDERS system protocol PRIVATE_LINKS nlohmann_json::nlohmann_json PRECOMPILE ${standard_headers})
