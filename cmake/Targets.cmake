# How every target of the project is declared.

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    add_link_options(-fuse-ld=mold)
endif()

# trainyard_target(<name> [PROGRAM] [MOC] [RECURSE] [LINKS ...] [PRIVATE_LINKS ...] [PRECOMPILE ...])
#
# Makes a static library, or a program, from the sources in the current folder (and below it, with RECURSE).
function(trainyard_target name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "PROGRAM;MOC;RECURSE" "" "LINKS;PRIVATE_LINKS;PRECOMPILE")
    if(arg_RECURSE)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    else()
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
        # At -O2 g++ 12 reports these falsely inside std::optional and std::string (GCC bugs 80635 and 105329).
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict>)
    set_target_properties(${name} PROPERTIES AUTOMOC ${arg_MOC} COMPILE_WARNING_AS_ERROR ${TRAINYARD_WERROR})
    # A unity build already reads the headers only once per batch.
    if(arg_PRECOMPILE AND NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(${name} PRIVATE ${arg_PRECOMPILE})
    endif()
endfunction()
