# Short runs with a fixed seed. docs/reliability.md has the long ones.
foreach(script kill_storm backup_under_load crowd)
    add_test(NAME faults/${script}
        COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE_DIR:trainyard-server>)
    set_tests_properties(faults/${script} PROPERTIES LABELS faults)
endforeach()
