#pragma once

#include "ui/pages/common/PathChoice.h"
#include "ui/pages/wizard/CodeSection.h"
#include "ui/pages/wizard/CurveSection.h"
#include "ui/pages/wizard/ModelPicker.h"
#include "ui/pages/wizard/ParameterEditor.h"
#include "ui/pages/wizard/SweepEditor.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"

namespace ty::ui {

/// The job's name, its code, and its parameters.
class NameStep : public WizardStep {
    Q_OBJECT
public:
    explicit NameStep(JobDraft& draft);
    QString choice() const override { return spec().name; }
    void load() override;
    void refresh() override;

private:
    void loadParameters();

    QLineEdit* m_name = makeLineEdit();
    QLineEdit* m_description = makeLineEdit(tr("Optional"));
    CodeSection* m_code = nullptr;
    ModelPicker* m_model = new ModelPicker([this] { return Disk{&draft().server(), true, farCluster()}; });
    QWidget* m_training = nullptr; ///< What a workspace has no use for.
    FormField* m_modelField = nullptr;
    ParameterEditor* m_parameters = new ParameterEditor(formContext());
    QLabel* m_warning = makeParagraph(sensitiveWarning(), Type::Caption, ColorRole::Warning);
    QComboBox* m_style = makeComboBox(tr("Parameter style"));
    SweepEditor* m_sweep = new SweepEditor;
    FormField* m_sweepField = nullptr;
    CurveSection* m_curves = nullptr;
    FormField* m_parametersField = nullptr;
};

} // namespace ty::ui
