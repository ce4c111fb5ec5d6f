#pragma once

#include "models/client/session/ServerSession.h"

#include <QWidget>

class QMenu;

namespace ty::ui {

/// The project switcher, the pages, how much of the computer is reserved, and the state of the connection with its
/// menu.
class Sidebar : public QWidget {
    Q_OBJECT
public:
    /// The page actions are checkable, and the checked one is shown as current. A separator starts a section, and an
    /// action's data is a count to show beside it.
    Sidebar(ServerSession& server, QWidget* switcher, const QList<QAction*>& pages, QMenu* menu);

protected:
    void resizeEvent(QResizeEvent*) override { fitMeters(); }

private:
    void fitMeters();

    ServerSession& m_server;
    QWidget* m_meters;
    QLayout* m_links = nullptr;
};

} // namespace ty::ui
