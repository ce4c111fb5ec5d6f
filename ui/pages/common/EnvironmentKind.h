#pragma once

#include "ui/pages/common/FieldSet.h"

namespace ty::ui {

/// Sets a form's `kind` to venv or conda when its `path` turns out to be one. Only this computer's disk is looked at.
void recognizeEnvironmentKind(FieldSet* form, const FormContext& context);

} // namespace ty::ui
