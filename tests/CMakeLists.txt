find_package(Qt6 REQUIRED COMPONENTS Test)
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(tests)

# trainyard_test(<folder name> <name> <command>...)
function(trainyard_test folder name)
    add_test(NAME ${folder}/${name} COMMAND ${ARGN})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder} FIXTURES_REQUIRED reports)
endfunction()

# trainyard_tests(<folder name> <libraries>...)
#
# One program for the current folder, and one CTest test for each of its files. FooTest.cpp holds the class FooTest.
# The variable test_launcher, if the folder sets it, is the command that each runs under.
function(trainyard_tests folder)
    set(program test-${folder})
    trainyard_target(${program} PROGRAM MOC FOLDERS . LINKS ty_testsupport ${ARGN}
        PRECOMPILE ${core_headers} <QNetworkAccessManager> <QTest>)
    add_dependencies(tests ${program})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS *Test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM class)
        trainyard_test(${folder} ${class} ${test_launcher} $<TARGET_FILE:${program}> ${class})
        if(class MATCHES "^Ready") # These need what `./run test ready` downloads.
            set_tests_properties(${folder}/${class} PROPERTIES LABELS ready)
        endif()
    endforeach()
endfunction()

add_subdirectory(bench)
add_subdirectory(fuzz)
if(TRAINYARD_REPORTS)
    add_subdirectory(sanitizers)
endif()

# Tests wait on other processes, so optimising them would only slow the build.
add_compile_options(-O0)

if(TRAINYARD_SANITIZE)
    set(python ${CMAKE_COMMAND} -E env SANITIZED=1 /usr/bin/python3)
else()
    set(python /usr/bin/python3)
endif()

add_dependencies(tests trainyard trainctl trainyard-server trainyard-runner trainyard-helper)
foreach(folder support console kit unit server faults project ui frameworks team clusters kubernetes)
    add_subdirectory(${folder})
endforeach()
