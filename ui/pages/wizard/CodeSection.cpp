#include "ui/pages/wizard/CodeSection.h"

#include "models/core/Paths.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/JobFields.h"
#include "models/snapshot/Project.h"
#include "ui/widgets/Layout.h"

#include "models/domain/job/JobWorkspace.h"
#include <QDir>

namespace ty::ui {
namespace {

QString commandText(const Command& command)
{
    return command.arguments.isEmpty() ? command.script : shellJoin(command.arguments);
}

} // namespace

CodeSection::CodeSection(WizardStep& step) : m_step(step)
{
    const auto disk = [this] { return codeDisk(); };
    const auto startOfBrowsing = [this] { return spec().workdir.isEmpty() ? spec().code.text() : spec().workdir; };
    m_startupField = m_step.fieldFor(
        "startupFile", m_startupFile, {},
        browseButton(m_startupFile, disk, PathKind::File, tr("Choose the startup file"), startOfBrowsing));
    m_commandField = m_step.fieldFor("command", m_command,
                                     tr("Runs in a shell. Parameters are appended, or go where you put \"$@\"."));
    auto* folder = new FormField(tr("Code folder"), m_folder, {},
                                 browseButton(m_folder, disk, PathKind::Folder, tr("Choose the code folder")));
    for (const char* key : {"workdir", "code", "snapshot", "link"})
        m_step.placeErrors(key, folder);
    m_startIn->setToolTip(jobField("startIn").help);
    m_step.placeErrors("startIn", m_startInField);
    QBoxLayout* folders = row({{folder, 3}, {m_startInField, 1}});
    folders->setAlignment(folder, Qt::AlignTop);
    folders->setAlignment(m_startInField, Qt::AlignTop);

    m_code = new Disclosure(tr("What to run"), column({m_runs, m_startupField, m_commandField, folders,
                                                       column({m_codeMode, m_codeHint}, space::xs), m_links},
                                                      10));

    setLayout(column({m_code}));

    connect(m_runs, &ChoiceRow::chosen, this, [this](int runs) {
        if (runs == ShellCommand && m_command->document()->isEmpty() && !spec().startupFile.isEmpty())
            m_command->setPlainText(commandLineOf({.startupFile = spec().startupFile}));
        storeWhatRuns();
    });
    connect(m_startupFile, &QLineEdit::textEdited, this, &CodeSection::storeWhatRuns);
    connect(m_startupFile, &QLineEdit::editingFinished, this, &CodeSection::adoptStartupFolder);
    connect(m_command, &QPlainTextEdit::textChanged, this, &CodeSection::storeWhatRuns);
    connect(m_folder, &QLineEdit::textEdited, this, [this] {
        if (m_codeMode->current() == SameSnapshot)
            m_codeMode->setCurrent(NewSnapshot);
        storeFolder();
    });
    connect(m_startIn, &QLineEdit::textEdited, this, &CodeSection::storeFolder);
    connect(m_codeMode, &ChoiceRow::chosen, this, [this](int mode) {
        adoptStartupFolder(); // The button takes no focus, so the field has not said that it is finished.
        if (mode == SameSnapshot)
            m_folder->setText(m_loaded.code.text());
        if (mode == InPlace)
            moveIntoStartFolder();
        storeFolder();
    });
    connect(m_links, &LinkList::edited, this, [this] { m_step.store("link", &JobSpec::link, m_links->links()); });
}

void CodeSection::load()
{
    m_loaded = spec();
    m_namesJob = false;
    m_runs->setCurrent(m_loaded.command.isEmpty() ? StartupFile : ShellCommand);
    m_startupFile->setText(m_loaded.startupFile);
    const QSignalBlocker quiet(m_command);
    m_command->setPlainText(commandText(m_loaded.command));
    m_folder->setText(m_loaded.workdir == noFolder ? QString() : m_loaded.code.text() + m_loaded.workdir);
    m_startIn->setText(m_loaded.startIn);
    if (!m_loaded.snapshot.isEmpty())
        m_codeMode->setCurrent(SameSnapshot);
    else
        m_codeMode->setCurrent(m_loaded.workdir.isEmpty() || m_loaded.workdir == noFolder ? NewSnapshot : InPlace);
    m_codeMode->button(SameSnapshot)->setVisible(!m_step.draft().earlierSnapshot().isEmpty());
    lookForLinks();
    const TemplateForm* form = m_step.library().formFor(m_loaded);
    m_code->setOpen(!form || form->parameters.isEmpty() || !m_loaded.hasEntryPoint()
                    || !m_loaded.code.as<BuiltInCode>());
}

void CodeSection::refresh()
{
    const bool runsFile = m_runs->current() == StartupFile;
    const bool isWorkspace = spec().templateName == workspaceTemplate;
    m_runs->setVisible(!isWorkspace);
    m_startupField->setVisible(runsFile && !isWorkspace);
    m_commandField->setVisible(!runsFile && !isWorkspace);
    m_step.placeErrors("command", runsFile ? m_startupField : m_commandField);
    m_folder->setPlaceholderText(runsFile ? tr("The startup file's project")
                                          : tr("Leave empty to start in an empty folder"));
    m_codeMode->setVisible(spec().code.isEmpty() || spec().code.isFolder());
    m_startInField->setVisible(m_codeMode->current() != InPlace && !spec().code.as<BuiltInCode>());
    m_code->setBrief(isWorkspace ? spec().code.text() + spec().workdir
                                 : spec().startupFile + commandText(spec().command));

    const ServerSession& server = m_step.draft().server();
    const QStringList hints{
        server.isRemote() ? tr("The folder is on this computer, and is uploaded to %1 when you create the job.")
                                .arg(server.placeName())
                          : tr("The job gets its own copy, so you can go on editing. It writes its results there."),
        server.isRemote() ? tr("The job runs in this folder on %1, and sees later edits to it.").arg(server.placeName())
                          : tr("The job runs in this folder, and sees later edits to it."),
        tr("The code exactly as the original job had it, without later edits.")
            + (spec().commit.isEmpty() ? QString() : ' ' + tr("Git commit: %1.").arg(spec().commit))};
    QString hint = hints[m_codeMode->current()];
    if (spec().code.as<BuiltInCode>())
        hint = tr("This script comes with Trainyard. The job runs its own copy.");
    else if (spec().code.as<FolderInData>())
        hint = tr("This folder of a data source is copied when you create the job.");
    else if (spec().code.as<GitRepository>())
        hint = tr("The repository is cloned when you create the job. Add #branch to choose one.");
    m_codeHint->setText(hint);
}

void CodeSection::storeWhatRuns()
{
    const bool runsFile = m_runs->current() == StartupFile;
    const QString file = m_startupFile->text().trimmed();
    const QString script =
        m_command->document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
    const Command command = script == commandText(m_loaded.command) ? m_loaded.command : Command{script};
    // Merely switching between the two is no reason to show an error.
    const bool isEmpty = runsFile ? file.isEmpty() : command.isEmpty();
    QString field = "command";
    if (isEmpty)
        field = "runs";
    else if (runsFile)
        field = "startupFile";
    m_step.draft().edit(field, [&](JobSpec& spec) {
        if (!runsFile)
            spec.startupFile = QString();
        else if (file.startsWith('~'))
            spec.startupFile = typedPath(file, codeDisk());
        else
            spec.startupFile = file;
        spec.command = runsFile ? Command{} : command;
    });
}

/// A full path brings its project with it, unless it lies in the folder that is already chosen.
void CodeSection::adoptStartupFolder()
{
    const QString file = spec().startupFile;
    if (file.isEmpty())
        return;
    if (isAbsolute(file) && file != m_loaded.startupFile) {
        QString folder = typedPath(m_folder->text(), codeDisk());
        if (folder.isEmpty() || !file.startsWith(folder + '/')) {
            if (m_codeMode->current() == SameSnapshot || spec().code.as<BuiltInCode>())
                m_codeMode->setCurrent(NewSnapshot);
            const QString own = QFileInfo(file).path();
            folder = m_codeMode->current() == InPlace ? own : projectAbove(own);
            m_folder->setText(folder);
            m_startIn->setText(folder == own ? QString() : QDir(folder).relativeFilePath(own));
        }
        m_startupFile->setText(QDir(folder).relativeFilePath(file));
        storeFolder();
        storeWhatRuns();
    }
    m_namesJob |= spec().name.isEmpty();
    if (m_namesJob)
        m_step.draft().suggestName(QFileInfo(file).completeBaseName());
}

/// A job that runs in place has only one folder, the one that it starts in.
void CodeSection::moveIntoStartFolder()
{
    if (spec().startIn.isEmpty() || !spec().code.as<LocalPath>())
        return;
    const QDir start(spec().startFolder(spec().code.folder()));
    if (!spec().startupFile.isEmpty())
        m_startupFile->setText(start.relativeFilePath(absolutePath(spec().startupFile, spec().code.folder())));
    m_folder->setText(start.path());
    m_startIn->clear();
    storeWhatRuns();
}

void CodeSection::storeFolder()
{
    const Code typed(m_folder->text().trimmed());
    const bool isLocal = typed.isEmpty() || typed.isFolder();
    const QString folder = isLocal ? typedPath(m_folder->text(), codeDisk()) : typed.text();
    const bool isInPlace = m_codeMode->current() == InPlace && isLocal;
    const Code before = spec().code;
    m_step.draft().edit(isInPlace ? "workdir" : "code", [&](JobSpec& spec) {
        spec.workdir = isInPlace ? folder : QString();
        spec.code = isInPlace ? QString() : folder;
        const QString startIn = QDir::cleanPath(m_startIn->text().trimmed());
        spec.startIn = isInPlace || startIn == "." ? QString() : startIn;
        spec.snapshot = m_codeMode->current() == SameSnapshot ? m_step.draft().earlierSnapshot() : QString();
        spec.commit = spec.snapshot.isEmpty() ? QString() : m_step.draft().earlierCommit();
        if (spec.code != before)
            spec.link = spec.code == m_loaded.code ? m_loaded.link : std::nullopt;
    });
    if (spec().code != before)
        lookForLinks();
}

void CodeSection::lookForLinks()
{
    m_links->look(spec(), runsElsewhere() ? CodeFolder::Use::Elsewhere : CodeFolder::Use::Here);
}

} // namespace ty::ui
