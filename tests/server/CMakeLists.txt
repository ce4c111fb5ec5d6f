trainyard_tests(server ty_testkit)
