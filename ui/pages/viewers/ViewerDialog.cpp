#include "ui/pages/viewers/ViewerDialog.h"

#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/pages/jobs/BatchTexts.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>

namespace ty::ui {

void ViewerDialog::open(QWidget* parent, ServerSession& server, const QList<JobSummary>& jobs, Purpose purpose)
{
    if (jobs.isEmpty())
        return;
    const QString title = purpose == Purpose::Connect ? tr("Connect to %1") : tr("TensorBoard for %1");
    auto* chooser = new ViewerDialog(parent, server, title.arg(subjectOf(jobs)));
    chooser->m_request.jobs = idsOf(jobs);
    spawn(chooser->offerTools(purpose));
}

void ViewerDialog::follow(QWidget* parent, ServerSession& server, const QString& title, const ViewerRequest& request,
                          Use use)
{
    auto* starter =
        new ViewerDialog(parent, server, (use == Use::Browse ? tr("Open %1") : tr("Copy the link to %1")).arg(title));
    starter->m_request = request;
    starter->m_choices->hide();
    starter->request(use);
}

ViewerDialog::ViewerDialog(QWidget* parent, ServerSession& server, const QString& title) : m_server(server)
{
    m_start->addItem(tr("Found automatically"), "");
    m_start->addItem(tr("Outputs"), "output");
    m_start->addItem(tr("Checkpoints"), "checkpoints");
    m_start->addItem(tr("Code, with any other runs in it"), "code");
    m_start->addItem(tr("Another folder…"));
    m_busy->setRange(0, 0);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_choices = panel(column(
        {row({{new FormField(tr("Tool"), m_tool), 1}, {m_startField, 1}, {m_portField, 1}}, space::m), m_pathField},
        space::m));
    m_dialog = openDialog(parent, title, column({m_choices, m_busy, m_status}, space::m), {m_copy, m_open});
    setParent(m_dialog);
    showChoices();
    connect(m_tool, &QComboBox::activated, this, &ViewerDialog::showChoices);
    connect(m_start, &QComboBox::activated, this, &ViewerDialog::showChoices);
    connect(m_copy, &QPushButton::clicked, this, [this] { request(Use::Copy); });
    connect(m_open, &QPushButton::clicked, this, [this] { request(Use::Browse); });
}

Async<> ViewerDialog::offerTools(Purpose purpose)
{
    m_startField->setVisible(purpose == Purpose::Visualize);
    say({}, ColorRole::Muted, true);
    const Result<Job> job = co_await m_server.api().job(m_request.jobs.first()).on(this);
    const Result<Page<ViewerTool>> tools = co_await m_server.api().tools().on(this);
    if (!tools) {
        say(tools.error().message, ColorRole::Danger);
        co_return;
    }
    for (const ViewerTool& tool : tools->items) {
        if (tool.runsInJob != (purpose == Purpose::Connect))
            continue;
        m_tools << tool;
        m_tool->addItem(tool.title);
        if (job && job->spec.framework && keyOf(*job->spec.framework) == tool.framework)
            m_tool->setCurrentIndex(m_tool->count() - 1);
    }
    showChoices();
    m_open->setFocus();
}

void ViewerDialog::showChoices()
{
    const ViewerTool tool = m_tools.value(m_tool->currentIndex());
    m_startField->setVisible(!tool.runsInJob);
    m_pathField->setVisible(!tool.runsInJob && !m_start->currentData().isValid());
    m_portField->setVisible(tool.takesPort);
    for (QLineEdit* edit : {m_path, m_port}) {
        if (edit->isVisible())
            edit->setFocus();
    }
    m_request.allowShared = false;
    say({}, ColorRole::Muted);
}

void ViewerDialog::readChoices()
{
    const ViewerTool tool = m_tools.value(m_tool->currentIndex());
    m_request.tool = tool.name;
    if (tool.runsInJob)
        m_request.folder = QString();
    else if (m_start->currentData().isValid())
        m_request.folder = m_start->currentData().toString();
    else
        m_request.folder = m_path->text();
    m_request.port = tool.takesPort ? m_port->text().trimmed().toInt() : 0;
}

void ViewerDialog::request(Use use)
{
    if (!m_choices->isHidden())
        readChoices();
    if (m_path->isVisible() && m_path->text().trimmed().isEmpty()) {
        say(tr("Type the folder to start in."), ColorRole::Danger);
        return;
    }
    m_request.start = use == Use::Browse;
    say(use == Use::Browse ? tr("Starting. The browser opens when it answers.") : QString(), ColorRole::Muted, true);
    m_server.api().openViewer(m_request).then(m_call.next(),
                                              [this, use](const Result<Viewer>& viewer) { showOutcome(viewer, use); });
}

void ViewerDialog::showOutcome(const Result<Viewer>& viewer, Use use)
{
    m_request.allowShared |= viewer && viewer->needsConsent;
    if (!viewer || viewer->state == ViewerState::Failed) {
        say(viewer ? viewer->message : messagesOrText(viewer.error()),
            viewer && viewer->needsConsent ? ColorRole::Warning : ColorRole::Danger);
    } else if (use == Use::Browse && QDesktopServices::openUrl(QUrl(viewer->url))) {
        m_dialog->accept();
    } else {
        QApplication::clipboard()->setText(viewer->url);
        say((use == Use::Browse ? tr("No browser could be started.") + ' ' : QString())
                + tr("The link is copied. Whoever has it can use it until %1.")
                      .arg(QLocale().toString(toLocal(viewer->expiresAt), "ddd HH:mm")),
            ColorRole::Text);
        if (viewer->state == ViewerState::Ready) // Nothing is left to agree to.
            setLabel(m_open, tr("Open"));
    }
}

void ViewerDialog::say(const QString& text, ColorRole colorRole, bool isBusy)
{
    showText(m_status, text);
    setColorRole(m_status, colorRole);
    m_busy->setVisible(isBusy);
    setLabel(m_open, m_request.allowShared ? tr("Start all the same") : tr("Open"));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_choices, m_copy, m_open})
        widget->setEnabled(!isBusy);
}

} // namespace ty::ui
