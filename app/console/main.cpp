#include "app/console/platform/DesktopNotifier.h"
#include "app/console/platform/SystemAppearance.h"
#include "models/client/session/JobLink.h"
#include "models/core/Text.h"
#include "ui/shell/SingleInstance.h"
#include "ui/shell/Workspace.h"

#include "models/core/Version.h"
#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QFontDatabase>
#include <QRegularExpression>
#include <QSettings>

namespace {

void handleOptions(int argc, char** argv)
{
    QCommandLineParser parser;
    parser.setApplicationDescription(
        ty::Tr::tr("The console for training jobs. TRAINYARD_URL and TRAINYARD_TOKEN choose another server."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("LINK", ty::Tr::tr("Shows a job: trainyard://job/ID"), "[LINK]");
    // Qt's own options, such as -platform, are not known here and are left for QApplication.
    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationVersion(ty::buildVersion);
    parser.parse(QStringList("trainyard")
                 + QCoreApplication::arguments().sliced(1).filter(QRegularExpression("^(--|-[hv]$)")));
    if (parser.isSet("version"))
        parser.showVersion();
    if (parser.isSet("help"))
        parser.showHelp();
}

} // namespace

int main(int argc, char** argv)
{
    if (argc > 1)
        handleOptions(argc, argv);
    if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY")
        && !qEnvironmentVariableIsSet("QT_QPA_PLATFORM") && (argc == 1 || argv[1][0] != '-')) {
        qCritical("%s", qUtf8Printable(ty::Tr::tr(
                            "The console needs a desktop, and DISPLAY is not set. Without one, use trainctl.")));
        return 1;
    }
    const QApplication application(argc, argv);
    QApplication::setApplicationName("trainyard");
    QApplication::setDesktopFileName("trainyard");
    const QString link = QApplication::arguments().value(1);
    if (!link.isEmpty() && !ty::JobLink::parse(link)) {
        qCritical("%s",
                  qUtf8Printable(ty::Tr::tr("%1 is not a link like trainyard://job/ID.").arg(ty::inQuotes(link))));
        return 2;
    }
    ty::ui::SingleInstance instance;
    if (instance.handOver(link))
        return 0;

    // The portable archive brings the theme's fonts.
    for (const QFileInfo& font :
         QDir(QApplication::applicationDirPath() + "/../share/trainyard/fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(font.filePath());

    QSettings settings("trainyard", "console");
    const ty::SystemAppearance appearance;
    using ty::ui::Workspace;
    Workspace workspace(settings, ty::ServerProfiles(), appearance.isDark());
    QObject::connect(&appearance, &ty::SystemAppearance::changed, &workspace, &Workspace::setSystemDark);
    ty::DesktopNotifier notifier;
    QObject::connect(&workspace, &Workspace::jobEnded, &notifier, &ty::DesktopNotifier::notify);
    QObject::connect(&notifier, &ty::DesktopNotifier::clicked, &workspace, &Workspace::showJob);
    QObject::connect(&instance, &ty::ui::SingleInstance::called, &workspace, &Workspace::openLink);
    workspace.open();
    workspace.openLink(link);
    return QApplication::exec();
}
