# The project's own rules, and its promises to those who have used a release.
foreach(script layers log_corpus manual_links reference released_names stored_folders upgrade replies completion)
    trainyard_test(project ${script} ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE_DIR:trainyard-server>)
endforeach()
foreach(script job_files manual_commands)
    trainyard_test(frameworks ${script} ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE_DIR:trainyard-server>)
endforeach()

trainyard_target(coroutine-probe PROGRAM FILES ${PROJECT_SOURCE_DIR}/cmake/CoroutineProbe.cpp)
add_dependencies(tests coroutine-probe)
trainyard_test(project coroutines coroutine-probe)
