#pragma once

#include "ui/pages/curves/PatternEditor.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Disclosure.h"

#include <QCheckBox>

namespace ty::ui {

/// TensorBoard, and where a job's curves come from.
class CurveSection : public QWidget {
    Q_OBJECT

public:
    explicit CurveSection(WizardStep& step);

    void load();

private:
    WizardStep& m_step;
    QCheckBox* m_tensorboard;
    QLineEdit* m_logdir = makeLineEdit(tr("Found automatically"), Type::Code);
    QLineEdit* m_firstCurves = makeLineEdit(tr("The losses"), Type::Code);
    PatternEditor* m_patterns = new PatternEditor;
    Disclosure* m_curves = nullptr;
};

} // namespace ty::ui
