trainyard_target(trainyard PROGRAM MOC FOLDERS . LINKS ty_ui Qt6::DBus)
