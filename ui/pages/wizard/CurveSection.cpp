#include "ui/pages/wizard/CurveSection.h"

#include "models/domain/spec/JobFields.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

CurveSection::CurveSection(WizardStep& step) : m_step(step), m_tensorboard(makeCheckBox(jobField("tensorboard").label))
{
    m_curves = new Disclosure(tr("Where curves come from"),
                              column({m_step.fieldFor("logdir", m_logdir, jobField("logdir").help),
                                      m_step.placeErrors("curvePatterns", m_patterns),
                                      m_step.fieldFor("firstCurves", m_firstCurves, jobField("firstCurves").help)},
                                     10));
    connect(m_firstCurves, &QLineEdit::textEdited, this, [this](const QString& text) {
        QList<FieldError> none;
        m_step.store("firstCurves", &JobSpec::firstCurves, FieldReader(DocumentNode::of(text), none).words());
    });
    connect(m_tensorboard, &QCheckBox::clicked, this,
            [this](bool on) { m_step.store("tensorboard", &JobSpec::tensorboard, on); });
    connect(m_logdir, &QLineEdit::textEdited, this, [this](const QString& text) {
        const Disk disk{&m_step.draft().server(), true, m_step.farCluster()};
        m_step.store("logdir", &JobSpec::logdir, text.startsWith('~') ? typedPath(text, disk) : text.trimmed());
    });
    connect(m_patterns, &PatternEditor::edited, this,
            [this] { m_step.store("curvePatterns", &JobSpec::curvePatterns, m_patterns->patterns()); });
    setLayout(column(
        {row({m_tensorboard, {makeParagraph(jobField("tensorboard").help, Type::Caption), 1}}, space::m), m_curves},
        10));
}

void CurveSection::load()
{
    const JobSpec& spec = m_step.spec();
    m_tensorboard->setChecked(spec.tensorboard.value_or(false));
    m_logdir->setText(spec.logdir);
    m_patterns->setPatterns(spec.curvePatterns);
    m_firstCurves->setText(spec.firstCurves.join(", "));
    m_curves->setOpen(!spec.logdir.isEmpty() || !spec.curvePatterns.isEmpty() || !spec.firstCurves.isEmpty());
}

} // namespace ty::ui
