#pragma once

#include "models/client/session/JobWatch.h"

#include <QWidget>

namespace ty::ui {

/// The link of a job that has TensorBoard enabled. For any other job it is hidden.
QWidget* makeTensorBoardLink(JobWatch& watch);

} // namespace ty::ui
