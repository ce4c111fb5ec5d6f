#pragma once

#include <QSettings>
#include <QWidget>

namespace ty::ui {

/// What the user has chosen, for all servers.
struct Preferences {
    QSettings& settings;

    bool wantsDark(bool systemIsDark) const;
    bool notifies() const;
    /// Each choice holds at once, and `changed` is called.
    void edit(QWidget* window, const std::function<void()>& changed) const;
};

} // namespace ty::ui
