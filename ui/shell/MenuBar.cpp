#include "ui/shell/MenuBar.h"

#include "models/core/Text.h"
#include "ui/shell/Commands.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QCoreApplication>
#include <QDir>
#include <QTimer>

namespace ty::ui {
namespace {

void addAll(QMenu* menu, const QList<QAction*>& actions)
{
    for (QAction* action : actions) {
        if (action && !action->isSeparator())
            menu->addAction(action);
        else
            menu->addSeparator();
    }
}

/// The menu is empty while it is closed, since an action in a menu of the bar would take its key on every page.
void followPage(QMenu* menu, const std::function<QWidget*()>& page)
{
    menu->setToolTipsVisible(true);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, page] {
        menu->clear();
        for (const QObject* owner = nullptr; QAction * action : actionsIn(*page())) {
            if (std::exchange(owner, action->parent()) != action->parent() && !menu->isEmpty())
                menu->addSeparator();
            menu->addAction(action);
        }
        if (menu->isEmpty())
            menu->addAction(Tr::tr("This page has none"))->setEnabled(false);
    });
    QObject::connect(menu, &QMenu::aboutToHide, menu, [menu] {
        QTimer::singleShot(0, menu, [menu] {
            if (!menu->isVisible())
                menu->clear();
        });
    });
}

/// As installed, or in the checkout that was built.
QString manualFolder()
{
    for (const char* place : {"/../share/doc/trainyard-server/manual", "/../../../docs"}) {
        if (const QDir folder(QCoreApplication::applicationDirPath() + place); folder.exists("console.md"))
            return folder.canonicalPath();
    }
    return {};
}

void addHelp(QMenu* menu, QWidget* window)
{
    QAction* keys = window->addAction(Tr::tr("Keyboard shortcuts"), Qt::CTRL | Qt::Key_Slash, window,
                                      [window] { openKeyList(window); });
    menu->addAction(keys);
    if (const QString folder = manualFolder(); !folder.isEmpty())
        menu->addAction(
            window->addAction(Tr::tr("Manual"), Qt::Key_F1, window, [window, folder] { showFolder(window, folder); }));
    menu->addAction(Tr::tr("About Trainyard"), window, [window] {
        const QString text = Tr::tr("Version %1, with Qt %2.").arg(TRAINYARD_VERSION, qVersion());
        openDialog(window, Tr::tr("About Trainyard"),
                   column({makeLabel(Tr::tr("A console for machine-learning training jobs.")),
                           makeLabel(text, Type::Body, ColorRole::Muted)}),
                   {});
    });
}

} // namespace

void fillMenuBar(QMenuBar& bar, const MenuBarParts& parts)
{
    addAll(bar.addMenu(Tr::tr("&File")), parts.file);
    followPage(bar.addMenu(Tr::tr("&Actions")), parts.page);
    addAll(bar.addMenu(Tr::tr("&Go")), parts.go);
    parts.server->setTitle(Tr::tr("&Server"));
    bar.addMenu(parts.server);
    addHelp(bar.addMenu(Tr::tr("&Help")), bar.window());
}

} // namespace ty::ui
