#include "ui/pages/common/PathChoice.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "ui/pages/common/DiskBrowser.h"
#include "ui/widgets/Controls.h"

#include <QDir>
#include <QMenu>

namespace ty::ui {

void choosePathOn(const Disk& disk, QWidget* parent, const QString& title, PathKind kind, const QString& start,
                  const std::function<void(const QString&)>& chosen)
{
    const bool isOnCluster = disk.isServers && !disk.cluster.isEmpty();
    if (!disk.server || (disk.server->api().locator().isPersonal() && !isOnCluster)) {
        choosePath(parent, title, kind, start, chosen);
    } else if (!disk.isServers) {
        choosePath(parent, Tr::tr("%1, on this computer").arg(title), kind, start, chosen);
    } else {
        auto* browser = new DiskBrowser(parent, *disk.server, title, kind, start, disk.cluster);
        QObject::connect(browser, &DiskBrowser::chosen, parent, chosen);
        browser->open();
    }
}

QString typedPath(const QString& text, const Disk& disk)
{
    QString home = "~";
    if (!disk.server || !disk.isServers)
        home = QDir::homePath();
    else if (disk.cluster.isEmpty())
        home = disk.server->home();
    return absolutePath(text.trimmed(), home, home);
}

QWidget* browseButton(QLineEdit* edit, const std::function<Disk()>& disk, PathKind kind, const QString& title,
                      const std::function<QString()>& start)
{
    QPushButton* button = makeButton(Tr::tr("Browse…"));
    button->setAccessibleName(title);
    const auto browse = [=](PathKind wanted) {
        return [=] {
            choosePathOn(disk(), edit, title, wanted, start ? start() : typedPath(edit->text(), disk()),
                         [edit](const QString& path) { typeInto(edit, path); });
        };
    };
    if (kind != PathKind::FolderOrFile || (disk().server && disk().server->isRemote()) || !disk().cluster.isEmpty()) {
        QObject::connect(button, &QPushButton::clicked, edit, browse(kind));
        return button;
    }
    auto* menu = new QMenu(button); // No file dialog takes either.
    menu->addAction(Tr::tr("Folder…"), edit, browse(PathKind::Folder));
    menu->addAction(Tr::tr("File…"), edit, browse(PathKind::File));
    attachMenu(button, menu);
    return button;
}

} // namespace ty::ui
