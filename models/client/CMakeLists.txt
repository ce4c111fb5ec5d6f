trainyard_target(ty_client MOC LINKS ty_curves ty_snapshot Qt6::Network PRIVATE_LINKS Qt6::WebSockets qt6keychain)
