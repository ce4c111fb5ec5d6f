# What is installed beside the programs. The component `server` needs no GUI library.

# Fills in @bindir@ and @datadir@ when it is installed, since only then is the prefix known.
function(install_filled source folder name permissions)
    install(CODE "
        set(bindir [[${CMAKE_INSTALL_BINDIR}]])
        set(datadir [[${CMAKE_INSTALL_DATADIR}]])
        cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
        cmake_path(ABSOLUTE_PATH datadir BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
        configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/${source}]] [[${CMAKE_CURRENT_BINARY_DIR}/${source}]] @ONLY)"
        COMPONENT server)
    install(${permissions} ${CMAKE_CURRENT_BINARY_DIR}/${source} DESTINATION ${folder} RENAME ${name} COMPONENT server)
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS trainyard COMPONENT console)
install(FILES desktop/trainyard.desktop DESTINATION ${data}/applications COMPONENT console)
install(FILES desktop/org.trainyard.Trainyard.metainfo.xml DESTINATION ${data}/metainfo COMPONENT console)
install(FILES ../resources/icons/trainyard.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT console)
install(FILES man/trainyard.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT console)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
install(TARGETS trainctl trainyard-server trainyard-runner trainyard-helper)
install(CODE "execute_process(COMMAND [[$<TARGET_FILE:trainctl>]] --manual-page
    OUTPUT_FILE [[${CMAKE_CURRENT_BINARY_DIR}/trainctl.1]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES man/trainyard-server.1 ${CMAKE_CURRENT_BINARY_DIR}/trainctl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion/trainctl.bash DESTINATION ${data}/bash-completion/completions RENAME trainctl)
install(FILES completion/_trainctl DESTINATION ${data}/zsh/vendor-completions)
install(FILES completion/trainctl.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES team/server.yaml DESTINATION ${data}/trainyard)
install(FILES ../CONTRIBUTING.md ../SECURITY.md ../THIRD-PARTY-NOTICES.md ../CHANGELOG.md DESTINATION ${data}/doc/trainyard-server)
install(DIRECTORY ../docs/ DESTINATION ${data}/doc/trainyard-server/manual)
# What the manual names.
install(DIRECTORY ../resources/templates DESTINATION ${data}/doc/trainyard-server/resources PATTERN __pycache__ EXCLUDE)
install(FILES ../resources/openapi.yaml ../resources/viewers.yaml DESTINATION ${data}/doc/trainyard-server/resources)
install(FILES kubernetes/role.yaml DESTINATION ${data}/doc/trainyard-server/packaging/kubernetes)
install_filled(personal/trainyard.service.in lib/systemd/user trainyard.service FILES)
install_filled(team/trainyard.service.in lib/systemd/system trainyard.service FILES)
install_filled(team/setup.sh.in ${CMAKE_INSTALL_SBINDIR} trainyard-team-setup PROGRAMS)
