#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/widgets/Dialogs.h"

#include <QLineEdit>

namespace ty::ui {

/// Whose disk a path is on.
struct Disk {
    ServerSession* server = nullptr;
    bool isServers = true;
    QString cluster; ///< In place of the server's.
};

/// Like choosePath(). With a team server, it says whose disk it shows.
void choosePathOn(const Disk& disk, QWidget* parent, const QString& title, PathKind kind, const QString& start,
                  const std::function<void(const QString&)>& chosen);

/// A path as typed, with `~` expanded. A relative one starts at the home folder.
QString typedPath(const QString& text, const Disk& disk = {});

/// A button that fills `edit` as if the path had been typed.
QWidget* browseButton(QLineEdit* edit, const std::function<Disk()>& disk, PathKind kind, const QString& title,
                      const std::function<QString()>& start = {});

} // namespace ty::ui
