trainyard_target(ty_jobs MOC LINKS ty_access ty_curves ty_engines ty_library ty_queue ty_snapshot ty_store ty_telemetry)
