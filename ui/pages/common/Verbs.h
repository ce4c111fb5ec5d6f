#pragma once

#include "models/client/session/ServerSession.h"

#include <QAbstractButton>
#include <QAction>

namespace ty::ui {

/// An action of a page, whose keys work wherever that has the focus.
QAction* addVerb(QWidget* page, const QString& text, const QString& iconName, const QKeySequence& keys = {});

/// For the `why` of offerVerb().
std::optional<QString> reasonIf(bool applies, const QString& reason);
std::optional<QString> firstReason(std::initializer_list<std::optional<QString>> reasons);

/// Enables the action, or says in its tool tip why not. Nothing is offered while the server is away.
void offerVerb(QAction* action, const ServerSession& server, const QString& purpose, std::optional<QString> why);
/// The same from now on, for a button that needs nothing but the server. Set its tool tip first.
void offerWhileLive(QAbstractButton* button, const ServerSession& server);

} // namespace ty::ui
