trainyard_target(trainyard PROGRAM MOC LINKS ty_ui Qt6::DBus)
