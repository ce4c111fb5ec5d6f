trainyard_tests(team ty_testconsole)
