trainyard_target(ty_jobs MOC LINKS ty_access ty_curves ty_engines ty_library ty_queue ty_snapshot ty_store ty_telemetry
    PRIVATE_LINKS OpenSSL::Crypto)
qt_add_resources(ty_jobs python BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${PROJECT_SOURCE_DIR}/resources/python/sitecustomize.py
    ${PROJECT_SOURCE_DIR}/resources/python/trainyard_ranks.py)
