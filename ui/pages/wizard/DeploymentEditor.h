#pragma once

#include "ui/pages/common/FieldSet.h"
#include "ui/widgets/Controls.h"

class QLabel;

namespace ty::ui {

/// A job file's `deployment`: the type, and the settings that this type has.
class DeploymentEditor : public CompoundEditor {
    Q_OBJECT

public:
    explicit DeploymentEditor(const FormContext& context);

    void setDeployment(const Deployment& deployment);
    DocumentNode value() const;

    QList<FieldError> showErrors(QList<FieldError> errors) override { return m_fields->showErrors(errors); }
    QWidget* firstInvalid() const override { return m_fields->firstInvalid(); }

private:
    void chooseType();
    void describeType();

    ChoiceRow* m_types;
    QLabel* m_about;
    FieldSet* m_fields;
};

} // namespace ty::ui
