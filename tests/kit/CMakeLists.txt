trainyard_target(ty_testkit MOC LINKS ty_testsupport)
