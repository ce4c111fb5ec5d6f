trainyard_target(ty_api MOC LINKS ty_access ty_backup ty_clusters ty_http ty_usage ty_viewers ty_webhooks PRIVATE_LINKS archive)
