#pragma once

#include "ui/pages/common/FieldSet.h"

namespace ty::ui {

/// Takes a form's values, and later calls back with how saving them went.
using FormSaver =
    std::function<void(const DocumentNode& values, QObject* owner, const std::function<void(const Result<>&)>& done)>;

/// A small form with Save. It stays open, with each error at its field, until the values have been saved. The saver's
/// owner is the dialog.
void openFormDialog(QWidget* parent, const QString& title, FieldSet* fields, const FormSaver& save,
                    const QString& verb = {});

} // namespace ty::ui
