add_subdirectory(bare)
trainyard_target(bench-qt PROGRAM LINKS ty_ui ty_testsupport)
add_dependencies(bench-qt bench-bare)
