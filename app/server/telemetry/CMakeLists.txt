trainyard_target(ty_telemetry LINKS ty_host PRIVATE_LINKS PkgConfig::RE2)
