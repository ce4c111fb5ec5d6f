trainyard_target(ty_usage LINKS ty_jobs)
