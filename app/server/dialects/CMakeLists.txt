trainyard_target(ty_dialects RECURSE LINKS ty_api)
