#pragma once

#include <QWidget>

namespace ty::ui {

/// Shows a token or a password for the only time, to be copied.
void revealSecret(QWidget* parent, const QString& title, const QString& secret, const QString& advice);

} // namespace ty::ui
