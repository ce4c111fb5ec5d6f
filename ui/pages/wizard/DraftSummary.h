#pragma once

#include "models/viewmodels/draft/JobDraft.h"

#include <QWidget>

namespace ty::ui {

/// The card beside the steps that says, as the user types, what would run, where and when.
QWidget* makeDraftSummary(JobDraft& draft);

} // namespace ty::ui
