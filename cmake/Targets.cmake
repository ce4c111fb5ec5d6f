# How every target of the project is declared.

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    add_link_options(-fuse-ld=mold)
endif()

# trainyard_target(<name> [PROGRAM] [MOC] [FILES ...] [FOLDERS ...] [LINKS ...] [PRIVATE_LINKS ...] [PRECOMPILE ...])
#
# Makes a static library, or a program, from FILES and from all sources below FOLDERS. Without either, it takes the
# sources in the current folder.
function(trainyard_target name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "PROGRAM;MOC" "" "FILES;FOLDERS;LINKS;PRIVATE_LINKS;PRECOMPILE")
    set(sources ${arg_FILES})
    foreach(folder IN LISTS arg_FOLDERS)
        file(GLOB_RECURSE below CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        list(APPEND sources ${below})
    endforeach()
    if(NOT sources)
        file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
    endif()
    if(arg_PROGRAM)
        add_executable(${name} ${sources})
        target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:ty_sanitizer_options>)
    else()
        add_library(${name} STATIC ${sources})
    endif()

    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${arg_LINKS} PRIVATE ${arg_PRIVATE_LINKS})
    target_compile_definitions(${name} PRIVATE TRAINYARD_VERSION="${PROJECT_VERSION}" QT_NO_FOREACH)
    target_compile_options(${name} PRIVATE
        -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual
        # Designated initialisers leave the other members at their defaults on purpose.
        -Wno-missing-field-initializers
        # libstdc++ 12's stable_sort calls a function that it has deprecated itself (GCC bug 105957).
        -Wno-deprecated-declarations)
    set_target_properties(${name} PROPERTIES AUTOMOC ${arg_MOC} COMPILE_WARNING_AS_ERROR "${TRAINYARD_WERROR}")
    if(arg_PRECOMPILE)
        target_precompile_headers(${name} PRIVATE ${arg_PRECOMPILE})
    endif()
endfunction()

# What is precompiled. Nearly every file reads these anyway, so they hide no missing include from the debug preset.
set(standard_headers <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <string> <vector>)
set(core_headers ${standard_headers} <variant> <QCoreApplication> <QDateTime> <QHash> <QMap> <QStringList>)
