trainyard_tests(server ty_snapshot ty_testkit)
