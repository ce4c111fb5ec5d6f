#pragma once

#include "ui/pages/common/PathChoice.h"
#include "ui/pages/wizard/LinkList.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Disclosure.h"
#include "ui/widgets/Labels.h"

namespace ty::ui {

/// What a job runs, a startup file or a command, and the folder of its code.
class CodeSection : public QWidget {
    Q_OBJECT

public:
    explicit CodeSection(WizardStep& step);

    void load();
    void refresh();

private:
    enum Runs { StartupFile, ShellCommand };
    enum CodeMode { NewSnapshot, InPlace, SameSnapshot };

    const JobSpec& spec() const { return m_step.spec(); }
    /// Code that is copied is on this computer, and code that runs in place is on the server.
    Disk codeDisk() const { return {&m_step.draft().server(), m_codeMode->current() == InPlace, m_step.farCluster()}; }
    /// Whether the job runs where this computer's folders are not.
    bool runsElsewhere() const { return m_step.draft().server().isRemote() || !m_step.farCluster().isEmpty(); }
    void storeWhatRuns();
    void storeFolder();
    void lookForLinks();
    void adoptStartupFolder();
    void moveIntoStartFolder();

    WizardStep& m_step;
    ChoiceRow* m_runs = new ChoiceRow({tr("Startup file"), tr("Command")});
    QLineEdit* m_startupFile = makeLineEdit(tr("Such as train.py"), Type::Code);
    QPlainTextEdit* m_command = makeCodeEdit(tr("Such as python train.py"));
    QLineEdit* m_folder = makeLineEdit({}, Type::Code);
    QLineEdit* m_startIn = makeLineEdit(tr("Its top"), Type::Code);
    ChoiceRow* m_codeMode = new ChoiceRow({tr("Run a snapshot"), tr("Run in place"), tr("Same snapshot")});
    QLabel* m_codeHint = makeParagraph({}, Type::Caption);
    LinkList* m_links = new LinkList;
    Disclosure* m_code = nullptr;
    FormField* m_startupField = nullptr;
    FormField* m_commandField = nullptr;
    FormField* m_startInField = new FormField(tr("Start in"), m_startIn);
    bool m_namesJob = false; ///< The name follows the startup file, until the user gives one.
    /// What the editors cannot spell, such as a command that is a list, is kept from here until edited.
    JobSpec m_loaded;
};

} // namespace ty::ui
