# Each test class gets a cluster of its own, which ends with it.
set(test_launcher ${PROJECT_SOURCE_DIR}/tests/support/scripts/kubernetes_cluster.sh run)
trainyard_tests(kubernetes ty_testconsole ty_testkit)
