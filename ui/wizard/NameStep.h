#pragma once

#include "ui/curves/PatternEditor.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Disclosure.h"
#include "ui/wizard/LinkList.h"
#include "ui/wizard/ModelPicker.h"
#include "ui/wizard/ParameterEditor.h"
#include "ui/wizard/SweepEditor.h"
#include "ui/wizard/WizardStep.h"

#include <QPlainTextEdit>

namespace ty::ui {

/// The job's name, and what it runs: a startup file or a command, its folder, and its parameters.
class NameStep : public WizardStep {
    Q_OBJECT
public:
    explicit NameStep(JobDraft& draft);
    QString choice() const override { return spec().name; }
    void load() override;
    void refresh() override;
    const LinkList& links() const { return *m_links; }

private:
    enum Runs { StartupFile, ShellCommand };
    enum CodeMode { InPlace, NewSnapshot, SameSnapshot };

    QLayout* makeForm();
    QLayout* makeWatching();
    void connectEditors();
    void storeWhatRuns();
    void storeFolder();
    /// Code that is copied is on this computer, and code that runs in place is on the server.
    Disk codeDisk() const { return {&draft().server(), m_codeMode->current() == InPlace, farCluster()}; }
    /// Whether the job runs where this computer's folders are not.
    bool runsElsewhere() const { return draft().server().isRemote() || !farCluster().isEmpty(); }
    void lookForLinks(bool proposes);
    void loadParameters();
    void adoptStartupFolder();

    QLineEdit* m_name = makeLineEdit();
    QLineEdit* m_description = makeLineEdit(tr("Optional"));
    ChoiceRow* m_runs = new ChoiceRow({tr("Startup file"), tr("Command")});
    QLineEdit* m_startupFile = makeLineEdit(tr("Such as train.py"), Type::Code);
    QPlainTextEdit* m_command = new QPlainTextEdit;
    QLineEdit* m_folder = makeLineEdit({}, Type::Code);
    ChoiceRow* m_codeMode = new ChoiceRow({tr("Run in place"), tr("Run a snapshot"), tr("Same snapshot")});
    QLabel* m_codeHint = nullptr;
    LinkList* m_links = new LinkList;
    Disclosure* m_code = nullptr;
    ModelPicker* m_model = new ModelPicker(draft().server());
    FormField* m_modelField = nullptr;
    ParameterEditor* m_parameters = new ParameterEditor(formContext());
    QLabel* m_warning = makeParagraph(sensitiveWarning(), Type::Caption, Ink::Warning);
    QComboBox* m_style = makeComboBox(tr("Parameter style"));
    SweepEditor* m_sweep = new SweepEditor;
    FormField* m_sweepField = nullptr;
    QCheckBox* m_tensorboard = new QCheckBox;
    QLineEdit* m_logdir = makeLineEdit(tr("Found automatically"), Type::Code);
    QLineEdit* m_firstCurves = makeLineEdit(tr("The losses"), Type::Code);
    PatternEditor* m_patterns = new PatternEditor;
    Disclosure* m_curves = nullptr;
    FormField* m_startupField = nullptr;
    FormField* m_commandField = nullptr;
    FormField* m_parametersField = nullptr;
    JobSpec
        m_loaded; ///< What the editors cannot spell, such as a command that is a list, is kept from here until edited.
};

} // namespace ty::ui
