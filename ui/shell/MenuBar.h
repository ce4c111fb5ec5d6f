#pragma once

#include "models/client/session/ServerSession.h"

#include <QMenuBar>

namespace ty::ui {

struct MenuBarParts {
    QList<QAction*> file; ///< Null is a separator.
    QList<QAction*> go;
    QMenu* server = nullptr;
    ServerSession* session = nullptr;
    std::function<QWidget*()> page; ///< The one that is shown.
};

/// File, the shown page's Actions, Go, Server and Help.
void fillMenuBar(QMenuBar& bar, const MenuBarParts& parts);

} // namespace ty::ui
