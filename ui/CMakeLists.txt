trainyard_target(ty_ui MOC
    FOLDERS .
    LINKS ty_client Qt6::Widgets
    PRIVATE_LINKS Qt6::Charts Qt6::Svg PkgConfig::VTERM
    PRECOMPILE ${core_headers} <QNetworkAccessManager> <QWidget>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(ty_ui look BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/style.qss)

# The manual, and the pages that it links to.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(ty_ui manual BASE ${PROJECT_SOURCE_DIR} PREFIX /
    FILES ${manual} ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md)
