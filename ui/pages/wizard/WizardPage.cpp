#include "ui/pages/wizard/WizardPage.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/client/transfer/Placement.h"
#include "models/client/transfer/Submit.h"
#include "models/core/Background.h"
#include "models/core/Refusals.h"
#include "models/domain/job/Sweep.h"
#include "models/snapshot/Project.h"
#include "ui/pages/library/JobReuse.h"
#include "ui/pages/wizard/DraftSummary.h"
#include "ui/pages/wizard/steps/ComputeStep.h"
#include "ui/pages/wizard/steps/DataStep.h"
#include "ui/pages/wizard/steps/EnvironmentStep.h"
#include "ui/pages/wizard/steps/GallerySteps.h"
#include "ui/pages/wizard/steps/LifeCycleStep.h"
#include "ui/pages/wizard/steps/NameStep.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Disclosure.h"
#include "ui/widgets/Layout.h"

#include <QKeyEvent>
#include <QMenu>

namespace ty::ui {
namespace {

constexpr int nameStep = 2;

} // namespace

WizardPage::WizardPage(ServerSession& server)
    : m_draft(new JobDraft(server, this)), m_summary(makeDraftSummary(*m_draft))
{
    setMinimumWidth(720);
    QBoxLayout* rail = column({}, 2);
    addSteps(rail);
    m_panes->setProperty("look", "card");
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_status->setAccessibleName(tr("State of the draft"));
    QPushButton* openFile = makeButton(tr("Open job file…"), ButtonKind::Plain, "folder");
    setLayout(column({row({makePageTitle(tr("New job")), stretch, openFile, makeSaveButton()}),
                      m_notice,
                      {row({rail, {m_panes, 1}, m_summary}, space::m), 1},
                      row({m_cancel, {m_status, 1}, m_back, m_continue, m_create})},
                     space::m));
    connectButtons(openFile);

    connect(m_draft, &JobDraft::replaced, this, [this] {
        for (WizardStep* step : std::as_const(m_steps))
            step->load();
    });
    connect(m_draft, &JobDraft::changed, this, &WizardPage::refresh);
    connect(m_draft, &JobDraft::checked, this, &WizardPage::showState);
    connect(&server, &ServerSession::machineChanged, this, &WizardPage::refresh);
    connect(&server, &ServerSession::clustersChanged, this, &WizardPage::refresh);
    connect(&server, &ServerSession::stateChanged, this, &WizardPage::refresh);
    connect(&server, &ServerSession::libraryChanged, this, &WizardPage::refresh);
}

QWidget* WizardPage::makeSaveButton()
{
    const auto report = [this](const Result<QString>& done) { m_notice->report(done); };
    auto* menu = new QMenu(this);
    addAction(menu->addAction(tr("Save as template…"), this, [this, report] {
        saveAsTemplate(this, m_draft->server(), m_draft->server().library().templateFrom(m_draft->asStored()), report);
    }));
    addAction(menu->addAction(tr("Export job file…"), QKeySequence::Save, this, [this, report] {
        JobSpec file = m_draft->server().library().exported(m_draft->asStored());
        file.templateName = m_draft->toSubmit().templateName; // Also while the draft does not satisfy it yet.
        exportJobFile(this, file, report);
    }));
    QPushButton* button = makeButton(tr("Save as"), ButtonKind::Plain, "download");
    attachMenu(button, menu);
    return button;
}

void WizardPage::addSteps(QBoxLayout* rail)
{
    JobDraft& draft = *m_draft;
    m_steps = {new ProjectStep(draft), new TemplateStep(draft), new NameStep(draft),     new EnvironmentStep(draft),
               new ComputeStep(draft), new DataStep(draft),     new LifeCycleStep(draft)};
    for (int i = 0; i < m_steps.size(); ++i) {
        m_rail << new StepButton(i + 1, m_steps[i]->title());
        rail->addWidget(m_rail[i]);
        m_panes->addWidget(scrolling(padded(column({m_steps[i]}), space::l)));
        connect(m_rail[i], &QAbstractButton::clicked, this, [this, i] { goTo(i); });
    }
    rail->addStretch();
}

void WizardPage::connectButtons(QPushButton* openFile)
{
    m_back->setShortcut(Qt::ALT | Qt::Key_Left);
    m_continue->setShortcut(Qt::ALT | Qt::Key_Right);
    m_create->setShortcut(Qt::CTRL | Qt::Key_Return);
    openFile->setShortcut(QKeySequence::Open);
    for (QPushButton* button : {m_back, m_continue, openFile})
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
    addAction(tr("Search"), QKeySequence::Find, this, [this] {
        if (gallery())
            gallery()->focusSearch();
    });
    for (QPushButton* button : {m_create, m_continue, m_back, m_cancel}) { // For the menu bar and the palette.
        auto* action = new QAction(button->accessibleName(), this);
        connect(action, &QAction::triggered, button, &QPushButton::click);
        button->addAction(action);
    }
    connect(m_back, &QPushButton::clicked, this, [this] { goTo(m_panes->currentIndex() - 1); });
    connect(m_continue, &QPushButton::clicked, this, [this] { goTo(m_panes->currentIndex() + 1); });
    connect(m_create, &QPushButton::clicked, this, &WizardPage::create);
    connect(m_cancel, &QPushButton::clicked, this, &WizardPage::cancel);
    connect(openFile, &QPushButton::clicked, this, [this] {
        choosePath(this, tr("Open a job file"), PathKind::File, {}, [this](const QString& path) { openJobFile(path); });
    });
}

void WizardPage::startNew()
{
    if (m_isOpen && m_draft->hasEdits())
        return;
    m_draft->startNew(m_project);
    begin(0, false);
}

void WizardPage::startFrom(const JobSpec& spec)
{
    replaceDraft([this, spec] {
        m_draft->startFrom(spec);
        begin(nameStep, true);
    });
}

void WizardPage::startWith(const LibraryItem& fromTemplate)
{
    replaceDraft([this, fromTemplate] {
        m_draft->startNew(fromTemplate.project.isEmpty() ? m_project : fromTemplate.project);
        m_draft->applyTemplate(fromTemplate.name);
        begin(nameStep, false);
        m_left = {0, 1};
        showState();
    });
}

void WizardPage::replaceDraft(const std::function<void()>& start)
{
    if (const QString loss = lossOnQuit(); !loss.isEmpty())
        confirm(this, tr("Replace your draft?"), loss, tr("Replace"), start);
    else
        start();
}

QString WizardPage::lossOnQuit() const
{
    return m_isOpen && m_draft->hasEdits() ? tr("What you have entered in the wizard is lost.") : QString();
}

void WizardPage::resizeEvent(QResizeEvent*)
{
    m_summary->setVisible(width() >= 860);
}

/// Enter presses the button that has the focus, and anywhere else goes on to the next step.
void WizardPage::keyPressEvent(QKeyEvent* event)
{
    auto* button = qobject_cast<QAbstractButton*>(focusWidget());
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QWidget::keyPressEvent(event);
    else if (button && !button->isChecked())
        button->click();
    else if (m_continue->isVisible())
        m_continue->click();
}

void WizardPage::begin(int step, bool showsAllErrors)
{
    m_isOpen = true;
    m_notice->hide();
    m_work.abandon();
    setBusy({});
    for (CardGallery* gallery : findChildren<CardGallery*>())
        gallery->reset();
    goTo(step);
    m_left.clear();
    for (int i = 0; showsAllErrors && i < m_steps.size(); ++i)
        m_left << i;
    showState();
}

CardGallery* WizardPage::gallery() const
{
    return m_steps[m_panes->currentIndex()]->findChild<CardGallery*>();
}

void WizardPage::goTo(int step)
{
    if (step != m_panes->currentIndex())
        m_left << m_panes->currentIndex();
    m_panes->setCurrentIndex(step);
    m_rail[step]->setChecked(true);
    if (!m_rail[step]->hasFocus()) {
        if (gallery())
            gallery()->focusChosen();
        else if (QWidget* first = m_steps[step]->focusProxy())
            bringIntoView(first);
        else
            m_steps[step]->setFocus();
    }
    showState();
}

void WizardPage::refresh()
{
    if (m_draft->spec().project.isEmpty()) // No draft has been started.
        return;
    for (WizardStep* step : std::as_const(m_steps))
        step->refresh();
    showState();
}

void WizardPage::showState()
{
    const QList<FieldError> errors = m_draft->errors();
    int invalid = 0;
    for (int i = 0; i < m_steps.size(); ++i) {
        const int count = m_steps[i]->showErrors(errors, m_left.contains(i));
        invalid += count;
        StepButton::State state = StepButton::State::Open;
        if (count > 0)
            state = StepButton::State::Invalid;
        else if (m_left.contains(i))
            state = StepButton::State::Done;
        m_rail[i]->setProgress(state, m_steps[i]->choice());
    }
    const QString fixes = invalid == 1 ? tr("1 field needs a fix") : tr("%1 fields need a fix").arg(invalid);
    m_status->setText(!m_activity.isEmpty() || invalid == 0 ? m_activity : fixes);
    setColorRole(m_status, m_activity.isEmpty() ? ColorRole::Danger : ColorRole::Muted);

    const bool isLast = m_panes->currentIndex() == m_steps.size() - 1;
    const bool isLive = m_draft->server().isLive();
    m_back->setEnabled(m_panes->currentIndex() > 0);
    m_continue->setVisible(!isLast);
    const qint64 count = sweepSize(m_draft->spec().sweep);
    setLabel(m_create, count > 1 ? tr("Create %L1 jobs").arg(count) : tr("Create job"));
    m_create->setShortcut(Qt::CTRL | Qt::Key_Return); // Another text drops it.
    m_create->setEnabled(isLive && m_activity.isEmpty());
    for (const QPushButton* button : {m_back, m_create})
        button->actions().first()->setEnabled(button->isEnabled());
    m_create->setToolTip(isLive ? m_create->shortcut().toString(QKeySequence::NativeText) : notConnected());
    m_create->setFont(theme::font(isLast ? Type::Strong : Type::Body));
    restyle(m_create, "kind", keyOf(isLast ? ButtonKind::Primary : ButtonKind::Plain));
}

void WizardPage::openJobFile(const QString& path)
{
    if (!m_activity.isEmpty())
        return;
    inBackground([path, home = m_draft->server().home(), library = m_draft->server().library()] {
        return readJobFile(path, home, [&library](const JobSpec& spec) { return withClusterNamed(spec, library); });
    }).then(m_reading.next(), [this, path](const Result<JobFile>& file) {
        if (!file) {
            m_notice->announce(path + '\n' + file.error().message);
            return;
        }
        JobSpec spec = file->spec;
        const ServerSession& server = m_draft->server();
        if (spec.project.isEmpty())
            spec.project = m_project.isEmpty() ? server.member().usualProject() : m_project;
        QList<FieldError> shownLater;
        if (const JobSpec resolved = server.library().resolve(spec, shownLater); !resolved.hasFolder())
            spec = withProject(spec, resolved, file->folder);
        startFrom(spec);
    });
}

void WizardPage::create()
{
    for (int i = 0; i < m_steps.size(); ++i)
        m_left << i;
    m_notice->hide();
    if (const QList<FieldError> errors = m_draft->typingErrors(); !errors.isEmpty()) {
        showRefusal(Error::at(errors));
        return;
    }
    setBusy(tr("Creating…"));
    submitJob(m_draft->server().api(), m_draft->toSubmit(), {}, [this](const QString& activity) {
        setBusy(activity);
    }).then(m_work.next(), [this](const Result<Job>& job) {
        setBusy({});
        if (job) {
            m_isOpen = false;
            emit created(*job);
        } else {
            showRefusal(job.error());
        }
    });
}

void WizardPage::showRefusal(const Error& error)
{
    m_draft->refuse(error);
    for (int i = 0; i < m_steps.size(); ++i) {
        if (std::ranges::any_of(error.fields, [&](const FieldError& field) { return m_steps[i]->owns(field); })) {
            goTo(i);
            m_steps[i]->focusFirstError();
            return;
        }
    }
    m_notice->announce(error.message);
}

void WizardPage::setBusy(const QString& activity)
{
    m_activity = activity;
    m_panes->setEnabled(activity.isEmpty());
    showState();
}

void WizardPage::cancel()
{
    const auto leave = [this] {
        m_isOpen = false;
        emit cancelled();
    };
    if (!m_activity.isEmpty()) {
        m_work.abandon();
        setBusy({});
    } else if (m_draft->hasEdits()) {
        confirm(this, tr("Discard this draft?"),
                tr("What you have entered is lost. To keep it and look at the list, choose Jobs at the side."),
                tr("Discard"), leave);
    } else {
        leave();
    }
}

} // namespace ty::ui
