#include "ui/shell/MenuBar.h"

#include "models/core/Text.h"
#include "models/core/Version.h"
#include "ui/pages/help/DoctorDialog.h"
#include "ui/pages/help/ManualWindow.h"
#include "ui/shell/Commands.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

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

void addHelp(QMenu* menu, QWidget* window, ServerSession& session)
{
    menu->addAction(window->addAction(Tr::tr("Manual"), Qt::Key_F1, window, [window] { ManualWindow::open(window); }));
    QAction* keys = window->addAction(Tr::tr("Keyboard shortcuts"), Qt::CTRL | Qt::Key_Slash, window,
                                      [window] { openKeyList(window); });
    menu->addAction(keys);
    menu->addAction(window->addAction(Tr::tr("Check the installation…"), window,
                                      [window, &session] { openDoctor(window, session); }));
    menu->addAction(Tr::tr("About Trainyard"), window, [window] {
        const QString text =
            Tr::tr("Version %1, with Qt %2. Free software under the GPL, version 3.").arg(buildVersion, qVersion());
        openDialog(window, Tr::tr("About Trainyard"),
                   column({makeLabel(Tr::tr("A console for machine-learning training jobs.")), makeParagraph(text)}),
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
    addHelp(bar.addMenu(Tr::tr("&Help")), bar.window(), *parts.session);
}

} // namespace ty::ui
