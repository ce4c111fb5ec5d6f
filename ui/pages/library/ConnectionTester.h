#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/theme/Theme.h"

#include <QLabel>
#include <QPushButton>

namespace ty::ui {

/// "Test connection", and what came of it. The two widgets are placed by whoever shows them.
class ConnectionTester : public QObject {
    Q_OBJECT
public:
    using Source = std::function<Result<LibraryItem>()>;

    ConnectionTester(ServerSession& server, Source source, QObject* parent);

    QPushButton* button() const { return m_button; }
    QLabel* outcome() const { return m_outcome; }
    /// Drops the outcome, and a test that is under way.
    void reset();

private:
    void test();
    void report(const QString& text, ColorRole colorRole = ColorRole::Muted);

    ServerSession& m_server;
    Source m_source;
    QPushButton* m_button;
    QLabel* m_outcome;
    LatestCall m_call;
};

} // namespace ty::ui
