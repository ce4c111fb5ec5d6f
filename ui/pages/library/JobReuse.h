#pragma once

#include "models/client/session/ServerSession.h"
#include "models/core/Result.h"

#include <QWidget>

// What can be made of a job or of a draft, beside running it.
namespace ty::ui {

/// Hears how it went, as a sentence for the user.
using Reporter = std::function<void(const Result<QString>&)>;

/// Asks where, and writes JSON if the name ends in .json, else YAML.
void exportJobFile(QWidget* parent, const JobSpec& exported, const Reporter& report);
void saveAsTemplate(QWidget* parent, ServerSession& server, LibraryItem proposed, const Reporter& report);

} // namespace ty::ui
