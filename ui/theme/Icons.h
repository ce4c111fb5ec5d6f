#pragma once

#include "ui/theme/Theme.h"

#include <QIcon>

namespace ty::ui {

/// One of resources/icons, drawn in the colour of whichever theme is in use when it is painted.
QIcon icon(const QString& name, ColorRole colorRole = ColorRole::Text);
QString iconNameOf(JobStatus status);

} // namespace ty::ui
