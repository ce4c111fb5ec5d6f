trainyard_target(ty_clusters MOC RECURSE LINKS ty_jobs)
