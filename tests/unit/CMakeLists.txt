trainyard_tests(unit ty_runner ty_server)
