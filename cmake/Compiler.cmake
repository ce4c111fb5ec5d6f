# Refuses a compiler that miscompiles coroutines.

if(NOT TRAINYARD_COROUTINES_WORK)
    try_run(probe_exit_code probe_compiles SOURCES ${CMAKE_CURRENT_LIST_DIR}/CoroutineProbe.cpp NO_CACHE CXX_STANDARD 20)
    if(NOT probe_compiles OR NOT probe_exit_code EQUAL 0)
        message(FATAL_ERROR "${CMAKE_CXX_COMPILER} miscompiles C++20 coroutines. Build with clang 19 or later, "
            "as ./run and the presets do.")
    endif()
    set(TRAINYARD_COROUTINES_WORK ON CACHE INTERNAL "")
endif()
