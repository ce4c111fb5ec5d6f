# Short runs with a fixed seed. CONTRIBUTING.md has the long ones.
set(scripts kill_storm backup_under_load restore damaged_folder interrupted_batch crowd limits logout full_disk)
if(NOT TRAINYARD_SANITIZE)
    list(APPEND scripts clock_jump) # libfaketime and the sanitizers each want to be first.
endif()
set(full_disk_launcher sh -c [[unshare -rm true && exec unshare -rm "$@" || exit 77]] sh)

foreach(script IN LISTS scripts)
    trainyard_test(faults ${script} ${${script}_launcher}
        ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE_DIR:trainyard-server>)
endforeach()
set_tests_properties(faults/full_disk faults/logout PROPERTIES SKIP_RETURN_CODE 77)
