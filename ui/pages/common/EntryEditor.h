#pragma once

#include "models/presentation/FormFields.h"
#include "ui/forms/FormField.h"
#include "ui/pages/common/FormContext.h"

namespace ty::ui {

/// The widget for one entry of a form, whose value is a text whichever kind of editor it is.
struct EntryEditor {
    FormField* field = nullptr;
    std::function<QString()> text;
    std::function<void(const QString&)> setText;

    /// `edited` hears only of the user's own edits.
    static EntryEditor make(const FormEntry& entry, const FormContext& context, const std::function<void()>& edited);
};

} // namespace ty::ui
