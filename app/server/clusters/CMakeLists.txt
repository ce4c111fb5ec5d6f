trainyard_target(ty_clusters MOC LINKS ty_jobs)
