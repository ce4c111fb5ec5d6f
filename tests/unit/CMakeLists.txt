trainyard_tests(unit ty_container ty_dialects ty_items)
