trainyard_tests(team ty_server ty_testconsole)
