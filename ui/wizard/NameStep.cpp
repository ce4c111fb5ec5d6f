#include "ui/wizard/NameStep.h"

#include "models/domain/CommandLine.h"
#include "models/domain/JobFields.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

QString commandText(const Command& command)
{
    return command.arguments.isEmpty() ? command.script : shellJoin(command.arguments);
}

} // namespace

NameStep::NameStep(JobDraft& draft) : WizardStep(draft, tr("Name"))
{
    m_command->setFont(theme::font(Type::Code));
    m_command->setPlaceholderText(tr("Such as python train.py"));
    m_command->setTabChangesFocus(true);
    m_command->setFixedHeight(62);
    m_style->addItems({"--name=value", "--name value", tr("name=value (Hydra)"), tr("Not passed")});
    setLayout(makeForm());
    setFocusProxy(m_name);
    connectEditors();
}

QLayout* NameStep::makeForm()
{
    FormField* name = fieldFor("name", m_name);
    const auto disk = [this] { return codeDisk(); };
    const auto startOfBrowsing = [this] { return spec().workdir.isEmpty() ? spec().code : spec().workdir; };
    m_startupField =
        fieldFor("startupFile", m_startupFile, {},
                 browseButton(m_startupFile, disk, PathKind::File, tr("Choose the startup file"), startOfBrowsing));
    m_commandField =
        fieldFor("command", m_command, tr("Runs in a shell. Parameters are appended, or go where you put \"$@\"."));
    auto* folder = new FormField(tr("Code folder"), m_folder, {},
                                 browseButton(m_folder, disk, PathKind::Folder, tr("Choose the code folder")));
    for (const char* key : {"workdir", "code", "snapshot", "link"})
        placeErrors(key, folder);
    m_codeHint = makeParagraph({}, Type::Caption);
    m_parametersField = placeErrors("parameters", new FormField({}, m_parameters));
    placeErrors("sensitive", m_parametersField);
    m_sweepField = placeErrors("sweep", new FormField({}, m_sweep));
    m_modelField = fieldFor("baseModel", m_model);
    m_code = new Disclosure(tr("What to run"), column({m_runs, m_startupField, m_commandField, folder,
                                                       column({m_codeMode, m_codeHint}, space::xs), m_links},
                                                      10));
    return column({makeLabel(tr("Name and code"), Type::Heading),
                   row({{name, 2}, {fieldFor("description", m_description), 3}}, space::m), m_code, m_modelField,
                   gap(space::xs), row({makeLabel(jobField("parameters").label, Type::Strong), stretch, m_style}),
                   m_parametersField, m_warning, gap(space::xs), makeLabel(jobField("sweep").label, Type::Strong),
                   m_sweepField, gap(space::xs), makeWatching(), stretch},
                  10);
}

QLayout* NameStep::makeWatching()
{
    m_tensorboard->setText(jobField("tensorboard").label);
    m_tensorboard->setAccessibleName(m_tensorboard->text());
    m_curves = new Disclosure(
        tr("Where curves come from"),
        column({fieldFor("logdir", m_logdir, jobField("logdir").help), placeErrors("curvePatterns", m_patterns),
                fieldFor("firstCurves", m_firstCurves, jobField("firstCurves").help)},
               10));
    connect(m_firstCurves, &QLineEdit::textEdited, this, [this](const QString& text) {
        QList<FieldError> none;
        draft().edit("firstCurves",
                     [&](JobSpec& spec) { spec.firstCurves = FieldReader(Node::of(text), none).words(); });
    });
    connect(m_tensorboard, &QCheckBox::clicked, this,
            [this](bool on) { draft().edit("tensorboard", [on](JobSpec& spec) { spec.tensorboard = on; }); });
    connect(m_logdir, &QLineEdit::textEdited, this, [this](const QString& text) {
        draft().edit("logdir", [&](JobSpec& spec) {
            spec.logdir =
                text.startsWith('~') ? typedPath(text, {&draft().server(), true, farCluster()}) : text.trimmed();
        });
    });
    connect(m_patterns, &PatternEditor::edited, this, [this] {
        draft().edit("curvePatterns", [this](JobSpec& spec) { spec.curvePatterns = m_patterns->patterns(); });
    });
    return column(
        {row({m_tensorboard, {makeParagraph(jobField("tensorboard").help, Type::Caption), 1}}, space::m), m_curves},
        10);
}

void NameStep::connectEditors()
{
    connect(&draft(), &JobDraft::nameSuggested, this, [this] { m_name->setText(spec().name); });
    connect(m_name, &QLineEdit::textEdited, this,
            [this](const QString& text) { draft().edit("name", [&text](JobSpec& spec) { spec.name = text; }); });
    connect(m_description, &QLineEdit::textEdited, this, [this](const QString& text) {
        draft().edit("description", [&text](JobSpec& spec) { spec.description = text; });
    });
    connect(m_runs, &ChoiceRow::chosen, this, &NameStep::storeWhatRuns);
    connect(m_startupFile, &QLineEdit::textEdited, this, &NameStep::storeWhatRuns);
    connect(m_startupFile, &QLineEdit::editingFinished, this, &NameStep::adoptStartupFolder);
    connect(m_command, &QPlainTextEdit::textChanged, this, &NameStep::storeWhatRuns);
    connect(m_folder, &QLineEdit::textEdited, this, [this] {
        if (m_codeMode->current() == SameSnapshot)
            m_codeMode->setCurrent(NewSnapshot);
        storeFolder();
    });
    connect(m_codeMode, &ChoiceRow::chosen, this, [this](int mode) {
        adoptStartupFolder(); // The button takes no focus, so the field has not said that it is finished.
        if (mode == SameSnapshot)
            m_folder->setText(m_loaded.code);
        storeFolder();
    });
    connect(m_links, &LinkList::edited, this,
            [this] { draft().edit("link", [this](JobSpec& spec) { spec.link = m_links->links(); }); });
    connect(m_model, &ModelPicker::edited, this,
            [this] { draft().edit("baseModel", [this](JobSpec& spec) { spec.baseModel = m_model->model(); }); });
    connect(m_parameters, &CompoundEditor::edited, this, [this](const QString& name) {
        draft().edit(name.isEmpty() ? "parameters" : "parameters." + name,
                     [this](JobSpec& spec) { m_parameters->storeIn(spec); });
    });
    connect(m_sweep, &CompoundEditor::edited, this,
            [this] { draft().edit("sweep", [this](JobSpec& spec) { spec.sweep = m_sweep->sweep(); }); });
    connect(m_style, &QComboBox::activated, this, [this](int index) {
        draft().edit("parameterStyle",
                     [index](JobSpec& spec) { spec.parameterStyle = static_cast<ParameterStyle>(index); });
    });
}

void NameStep::load()
{
    m_loaded = spec();
    m_name->setText(m_loaded.name);
    m_description->setText(m_loaded.description);
    m_description->setCursorPosition(0);
    m_runs->setCurrent(m_loaded.command.isEmpty() ? StartupFile : ShellCommand);
    m_startupFile->setText(m_loaded.startupFile);
    const QSignalBlocker quiet(m_command);
    m_command->setPlainText(commandText(m_loaded.command));
    m_folder->setText(m_loaded.workdir == noFolder ? QString() : m_loaded.code + m_loaded.workdir);
    const bool runsInPlace = runsElsewhere() ? !m_loaded.workdir.isEmpty() : m_loaded.code.isEmpty();
    m_codeMode->setCurrent(!m_loaded.snapshot.isEmpty() ? SameSnapshot : runsInPlace ? InPlace : NewSnapshot);
    m_codeMode->button(SameSnapshot)->setVisible(!draft().earlierSnapshot().isEmpty());
    lookForLinks(false);
    const TemplateForm* form = library().formFor(m_loaded);
    m_code->setOpen(!form || form->parameters.isEmpty() || !m_loaded.hasEntryPoint() || !m_loaded.hasBuiltInCode());
    loadParameters();
    m_sweep->setSweep(m_loaded.sweep);
    m_tensorboard->setChecked(m_loaded.tensorboard.value_or(false));
    m_logdir->setText(m_loaded.logdir);
    m_patterns->setPatterns(m_loaded.curvePatterns);
    m_firstCurves->setText(m_loaded.firstCurves.join(", "));
    m_curves->setOpen(!m_loaded.logdir.isEmpty() || !m_loaded.curvePatterns.isEmpty()
                      || !m_loaded.firstCurves.isEmpty());
    m_style->setCurrentIndex(static_cast<int>(m_loaded.parameterStyle.value_or(ParameterStyle::Equals)));
}

void NameStep::refresh()
{
    const bool runsFile = m_runs->current() == StartupFile;
    m_startupField->setVisible(runsFile);
    m_commandField->setVisible(!runsFile);
    placeErrors("command", runsFile ? m_startupField : m_commandField);
    m_folder->setPlaceholderText(runsFile ? tr("The startup file's folder")
                                          : tr("Leave empty to start in an empty folder"));
    m_codeMode->setVisible(!spec().hasBuiltInCode() && !isUrl(spec().code));
    m_code->setBrief(spec().startupFile + commandText(spec().command));
    if (!m_parameters->shows(library().formFor(spec())))
        loadParameters();
    m_warning->setVisible(m_parameters->hasSensitive());
    m_sweep->offerFrom(draft().asStored(), library().formFor(spec()));
    m_sweepField->setHint(spec().sweep.isEmpty()
                              ? tr("Try several values of a parameter, with one training for each.")
                              : tr("One training for each combination. These values replace the parameter's own."));
    const bool arePassed = spec().parameterStyle != ParameterStyle::None;
    m_parametersField->setHint(!m_parameters->takesOthers() ? QString()
                               : arePassed
                                   ? tr("[8, 4] passes a list to one training. A value may use "
                                        "{output}, {checkpoints} and {data.NAME}.")
                                   : tr("These are kept with the job as notes. The program does not get them."));
    const LiveServer& server = draft().server();
    const QStringList hints{
        server.isRemote() ? tr("The job runs in this folder on %1, and sees later edits to it.").arg(server.placeName())
                          : tr("The job runs in this folder, and sees later edits to it."),
        server.isRemote() ? tr("This folder is on this computer, and is uploaded to %1 when you create the training.")
                                .arg(server.placeName())
                          : tr("The folder is copied when you create the training, so you can go on editing."),
        tr("The code exactly as the original job had it, without later edits.")
            + (spec().commit.isEmpty() ? QString() : ' ' + tr("Git commit: %1.").arg(spec().commit))};
    m_codeHint->setText(
        spec().hasBuiltInCode()  ? tr("This script comes with Trainyard. The job runs its own copy.")
        : spec().hasCodeInData() ? tr("This folder of a data source is copied when you create the training.")
        : isUrl(spec().code) ? tr("The repository is cloned when you create the training. Add #branch to choose one.")
                             : hints[m_codeMode->current()]);
}

void NameStep::storeWhatRuns()
{
    const bool runsFile = m_runs->current() == StartupFile;
    const QString file = m_startupFile->text().trimmed();
    const QString script =
        m_command->document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
    const Command command = script == commandText(m_loaded.command) ? m_loaded.command : Command{script};
    // Merely switching between the two is no reason to show an error.
    const bool isEmpty = runsFile ? file.isEmpty() : command.isEmpty();
    draft().edit(
        isEmpty    ? "runs"
        : runsFile ? "startupFile"
                   : "command",
        [&](JobSpec& spec) {
            spec.startupFile = !runsFile ? QString() : file.startsWith('~') ? typedPath(file, codeDisk()) : file;
            spec.command = runsFile ? Command{} : command;
        });
}

/// A full path brings its folder with it, unless it lies in the folder that is already chosen.
void NameStep::adoptStartupFolder()
{
    const QString file = spec().startupFile;
    if (file.isEmpty())
        return;
    if (file.startsWith('/') && file != m_loaded.startupFile) {
        QString folder = typedPath(m_folder->text(), codeDisk());
        if (folder.isEmpty() || !file.startsWith(folder + '/')) {
            folder = QFileInfo(file).path();
            m_folder->setText(folder);
            if (m_codeMode->current() == SameSnapshot || spec().hasBuiltInCode())
                m_codeMode->setCurrent(spec().hasBuiltInCode() && !runsElsewhere() ? InPlace : NewSnapshot);
        }
        m_startupFile->setText(QDir(folder).relativeFilePath(file));
        storeFolder();
        storeWhatRuns();
    }
    if (spec().name.isEmpty())
        draft().suggestName(QFileInfo(file).completeBaseName());
}

void NameStep::storeFolder()
{
    const bool isLocal = !m_folder->text().startsWith(builtInCodePrefix) && !isUrl(m_folder->text().trimmed());
    const QString folder = isLocal ? typedPath(m_folder->text(), codeDisk()) : m_folder->text().trimmed();
    const bool isInPlace = m_codeMode->current() == InPlace && isLocal;
    const QString before = spec().code;
    draft().edit(isInPlace ? "workdir" : "code", [&](JobSpec& spec) {
        spec.workdir = isInPlace ? folder : QString();
        spec.code = isInPlace ? QString() : folder;
        spec.snapshot = m_codeMode->current() == SameSnapshot ? draft().earlierSnapshot() : QString();
        spec.commit = spec.snapshot.isEmpty() ? QString() : draft().earlierCommit();
        if (spec.code != before)
            spec.link = spec.code == m_loaded.code ? m_loaded.link : std::nullopt;
    });
    if (spec().code != before)
        lookForLinks(spec().code != m_loaded.code);
}

/// Another computer cannot link to a folder of this one.
void NameStep::lookForLinks(bool proposes)
{
    m_links->look(runsElsewhere() ? QString() : spec().code, spec().links(), proposes);
}

void NameStep::loadParameters()
{
    const TemplateForm* form = library().formFor(spec());
    m_parameters->load(spec(), form);
    m_model->load(form ? form->models : QList<ModelOffer>(), spec().baseModel);
    const bool offersModels = form && !form->models.isEmpty();
    m_modelField->setVisible(offersModels || !spec().baseModel.isEmpty() || !spec().hasBuiltInCode());
    m_modelField->setHint(offersModels ? QString() : tr("Optional. The script finds it in TRAINYARD_BASE_MODEL."));
    m_style->setVisible(m_parameters->takesOthers());
}

} // namespace ty::ui
