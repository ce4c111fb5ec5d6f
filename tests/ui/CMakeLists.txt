trainyard_tests(ui ty_testconsole)
