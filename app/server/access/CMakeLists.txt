trainyard_target(ty_access MOC LINKS ty_host ty_library ty_store PRIVATE_LINKS PkgConfig::SODIUM)
