#pragma once

#include "models/domain/queue/Usage.h"

#include <QWidget>

namespace ty::ui {

/// Lets the user choose by age and status, lists all that this would remove, and calls back with exactly that.
void askForCleanUp(QWidget* parent, const DiskUse& disk, const QString& project,
                   const std::function<void(const CleanUp&)>& confirmed);

} // namespace ty::ui
