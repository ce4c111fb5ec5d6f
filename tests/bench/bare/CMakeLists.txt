trainyard_target(bench-bare PROGRAM LINKS Qt6::Widgets)
