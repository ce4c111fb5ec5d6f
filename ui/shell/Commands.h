#pragma once

#include <QAction>
#include <QWidget>

namespace ty {
class JobSet;
}

// The menu bar, the palette and the list of keys all find a page's actions on its widgets, so a page registers nothing.
namespace ty::ui {

/// The actions of `page` and of what it shows at the moment.
QList<QAction*> actionsIn(const QWidget& page);

/// A search over the enabled ones of `actions`, and over the jobs' names.
void openPalette(QWidget* window, const QList<QAction*>& actions, const JobSet& jobs,
                 const std::function<void(const QString& id)>& showJob);

/// The keys of the window and of what it shows. A QShortcut is listed if it has a whatsThis.
void openKeyList(QWidget* window);

} // namespace ty::ui
