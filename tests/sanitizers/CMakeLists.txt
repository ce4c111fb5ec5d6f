# Runs before and after all other tests. The second fails if any program has made a report, and prints it.
add_test(NAME sanitizers/clear COMMAND sh -c [[rm -rf "$0" && mkdir -m 777 "$0"]] ${TRAINYARD_REPORTS})
add_test(NAME sanitizers/reports COMMAND sh -c [[test -d "$0" && ! grep -r '' "$0"]] ${TRAINYARD_REPORTS})
set_tests_properties(sanitizers/clear PROPERTIES FIXTURES_SETUP reports)
set_tests_properties(sanitizers/reports PROPERTIES FIXTURES_CLEANUP reports)
