trainyard_target(ty_webhooks MOC LINKS ty_jobs Qt6::Network)
