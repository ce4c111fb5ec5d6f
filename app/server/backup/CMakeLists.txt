trainyard_target(ty_backup LINKS ty_usage)
