trainyard_target(ty_testsupport LINKS ty_client ty_common Qt6::Test)
target_compile_definitions(ty_testsupport PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
