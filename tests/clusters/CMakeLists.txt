# Each test class gets a cluster of its own, which ends with it.
set(test_launcher unshare --net --mount --uts --pid --fork --kill-child --mount-proc
    ${PROJECT_SOURCE_DIR}/tests/support/scripts/slurm_cluster.sh run)
trainyard_tests(clusters ty_testconsole ty_testkit)
