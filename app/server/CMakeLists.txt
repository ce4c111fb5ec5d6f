foreach(folder http host store telemetry queue library engines jobs clusters curves viewers webhooks usage backup access api dialects)
    add_subdirectory(${folder})
endforeach()

trainyard_target(trainyard-server PROGRAM LINKS ty_dialects Qt6::Network)
qt_add_resources(trainyard-server api
    BASE ${PROJECT_SOURCE_DIR}/resources
    PREFIX /
    FILES ${PROJECT_SOURCE_DIR}/resources/openapi.yaml)
