#include "ui/jobs/JobActions.h"

#include "models/client/JobLink.h"
#include "models/domain/Sweep.h"
#include "models/domain/Text.h"
#include "ui/jobs/DeletionDetails.h"
#include "ui/library/JobReuse.h"
#include "ui/viewers/ViewerDialog.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Verbs.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>

namespace ty::ui {
namespace {

QString subjectOf(const QList<JobSummary>& jobs)
{
    return jobs.size() == 1 ? inQuotes(jobs.first().name) : JobActions::tr("%L1 trainings").arg(jobs.size());
}

/// Names the jobs first, if the question could only count them.
QLayout* withNames(const QList<JobSummary>& jobs, QWidget* details)
{
    constexpr qsizetype named = 8;
    QStringList names;
    for (const JobSummary& job : jobs.mid(0, named))
        names << inQuotes(job.name);
    const QString more = jobs.size() > named ? JobActions::tr(" and %L1 more").arg(jobs.size() - named) : QString();
    return jobs.size() == 1 ? column({details}) : column({new TextBlock(names.join(", ") + more), details}, space::m);
}

} // namespace

JobActions::JobActions(LiveServer& server, QWidget* page)
    : QObject(page), m_server(server), m_page(page),
      m_activate(add(tr("Activate"), "play", Qt::CTRL | Qt::Key_R, &JobActions::activate)),
      m_pause(add(tr("Pause"), "pause", Qt::CTRL | Qt::Key_P, &JobActions::pause)),
      m_stop(add(tr("Stop"), "stop", Qt::CTRL | Qt::Key_Period, &JobActions::stop)),
      m_connect(add(tr("Connect"), "terminal", Qt::CTRL | Qt::Key_T, &JobActions::connectRequested)),
      m_browse(add(tr("JupyterLab or a port…"), "external", Qt::CTRL | Qt::SHIFT | Qt::Key_T, &JobActions::browse)),
      m_visualize(add(tr("Visualize"), "chart", Qt::CTRL | Qt::Key_B, &JobActions::visualize)),
      m_compare(add(tr("Compare"), "compare", Qt::CTRL | Qt::Key_M, &JobActions::compareRequested)),
      m_copy(add(tr("Copy && edit"), "copy", Qt::CTRL | Qt::Key_D, &JobActions::copy)),
      m_delete(add(tr("Delete"), "trash", Qt::Key_Delete, &JobActions::remove)),
      m_export(add(tr("Export job file…"), "download", QKeySequence::Save, &JobActions::exportFile)),
      m_asTemplate(
          add(tr("Save as template…"), "template", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &JobActions::keepAsTemplate)),
      m_copyLink(add(tr("Copy link"), "external", Qt::CTRL | Qt::SHIFT | Qt::Key_L, &JobActions::copyLink))
{
    setSelection({});
    connect(&server, &LiveServer::rightsChanged, this, [this] { setSelection(m_selection); });
}

QAction* JobActions::add(const QString& text, const QString& iconName, const QKeySequence& keys,
                         void (JobActions::*handler)())
{
    QAction* action = addVerb(m_page, text, iconName, keys);
    connect(action, &QAction::triggered, this, handler);
    return action;
}

void JobActions::setSelection(const JobSelection& jobs)
{
    m_selection = jobs;
    const std::optional<QString> unlessOne =
        jobs.size() > 1 ? std::optional(tr("Select just one training.")) : std::nullopt;
    offer(m_activate,
          jobs.first().status == JobStatus::Paused ? tr("Resume it") : tr("Queue it again, as a new attempt"),
          whyNotAny(JobAction::Activate));
    offer(m_pause, tr("Freeze it. It still holds its GPUs and memory"), whyNotAny(JobAction::Pause));
    offer(m_stop, tr("End it, with all of its processes"), whyNotAny(JobAction::Stop));
    offer(m_connect, tr("Open a shell in its folder and environment"),
          unlessOne ? unlessOne : whyNotAny(JobAction::Connect));
    offer(m_browse, tr("Open it in the browser"), unlessOne ? unlessOne : whyNotAny(JobAction::Connect));
    offer(m_visualize, tr("Open TensorBoard or another viewer"), m_server.member().whyNotWork());
    offer(m_compare, tr("Lay their curves over each other, beside what differs"),
          jobs.size() < 2 ? std::optional(tr("Select several trainings, or a sweep.")) : std::nullopt);
    offer(m_copy, tr("Start a new training from this one"),
          m_selection.isOneSweep() || !unlessOne ? m_server.member().whyNotWork() : unlessOne);
    offer(m_copyLink, tr("A link that opens it in the console"), m_selection.isOneSweep() ? std::nullopt : unlessOne);
    offer(m_export, tr("Write it as YAML or JSON, without its secrets"), unlessOne);
    offer(m_asTemplate, tr("Put it in the library, to start others from"),
          unlessOne ? unlessOne : m_server.member().whyNotWork());
    offer(m_delete, tr("Remove it with its logs and outputs"), whyNotAny(JobAction::Delete));
}

void JobActions::offer(QAction* action, const QString& purpose, std::optional<QString> why)
{
    if (m_selection.isEmpty())
        why = tr("Select a training first.");
    offerVerb(action, m_server, purpose, why);
}

QList<JobSummary> JobActions::targets(JobAction action) const
{
    QList<JobSummary> jobs = m_selection.jobs();
    jobs.removeIf([this, action](const JobSummary& job) { return m_server.member().whyNot(action, job).has_value(); });
    std::ranges::sort(jobs, {}, &JobSummary::listedAt);
    return jobs;
}

std::optional<QString> JobActions::whyNotAny(JobAction action) const
{
    const bool applies = std::ranges::any_of(
        m_selection.kinds(), [this, action](const JobSummary* job) { return !m_server.member().whyNot(action, *job); });
    return applies ? std::nullopt : m_server.member().whyNot(action, m_selection.first());
}

template <class Verb>
void JobActions::applyInTurn(QList<JobSummary> jobs, Verb verb, QStringList faults)
{
    if (jobs.isEmpty()) {
        constexpr qsizetype shown = 3;
        if (faults.size() > shown)
            faults = faults.first(shown) << tr("And %L1 more.").arg(faults.size() - shown);
        if (!faults.isEmpty())
            emit failed(faults.join('\n'));
        return;
    }
    const JobSummary job = jobs.takeFirst();
    std::invoke(verb, m_server.api(), job.id).then(this, [=, this](const auto& result) {
        if constexpr (std::is_same_v<Verb, decltype(&Api::activate)>) {
            if (verb == &Api::activate && result && job.status != JobStatus::Paused
                && !result->current().warning.isEmpty())
                emit warned(inQuotes(job.name) + ": " + result->current().warning);
        }
        applyInTurn(jobs, verb,
                    result ? faults : faults + QStringList(inQuotes(job.name) + ": " + result.error().message));
    });
}

void JobActions::activate()
{
    applyInTurn(targets(JobAction::Activate), &Api::activate);
}

void JobActions::pause()
{
    applyInTurn(targets(JobAction::Pause), &Api::pause);
}

void JobActions::stop()
{
    QList<JobSummary> jobs = targets(JobAction::Stop);
    // Waiting jobs first, or they would start on what the others free.
    const auto started =
        std::ranges::stable_partition(jobs, [](const JobSummary& job) { return job.status == JobStatus::Queued; });
    const auto options = std::make_shared<StopOptions>();
    const auto proceed = [this, jobs, options, sweeps = m_selection.sweeps()] {
        QList<JobSummary> others = jobs;
        others.removeIf([&sweeps](const JobSummary& job) { return sweeps.contains(job.group); });
        stopInTurn(sweeps, others, *options);
    };
    if (started.empty() && m_selection.sweeps().isEmpty()) {
        proceed();
        return;
    }
    QLayout* details = withNames(
        jobs, makeParagraph(tr("Progress that the code has not saved is lost. Logs and outputs stay, and Activate "
                               "starts a new attempt.")
                            + (m_selection.sweeps().isEmpty()
                                   ? QString()
                                   : ' ' + tr("A sweep stops as one, also the trainings that a filter hides."))));
    const auto offer = [&](const QString& text, bool StopOptions::* option) {
        auto* box = new QCheckBox(text);
        box->setAccessibleName(text);
        connect(box, &QCheckBox::toggled, this, [options, option](bool isOn) { (*options).*option = isOn; });
        details->addWidget(box);
    };
    if (m_selection.sweeps().isEmpty()) {
        offer(tr("Kill at once, with no time to save"), &StopOptions::now);
        offer(tr("Remove the checkpoints"), &StopOptions::discardCheckpoints);
    }
    confirm(m_page, tr("Stop %1?").arg(subjectOf(jobs)), details, tr("Stop"), proceed);
}

void JobActions::stopInTurn(QStringList sweeps, const QList<JobSummary>& jobs, const StopOptions& options)
{
    if (sweeps.isEmpty()) {
        applyInTurn(jobs, [options](Api& api, const QString& id) { return api.stop(id, options); });
        return;
    }
    const QString sweep = sweeps.takeFirst();
    m_server.api().stopGroup(sweep).then(this, [=, this](const Result<Page<Job>>& stopped) {
        if (!stopped && stopped.error().code != ErrorCode::Conflict)
            emit failed(stopped.error().message);
        stopInTurn(sweeps, jobs, options);
    });
}

void JobActions::visualize()
{
    ViewerDialog::open(m_page, m_server, m_selection.jobs(), ViewerDialog::Purpose::Visualize);
}

void JobActions::browse()
{
    ViewerDialog::open(m_page, m_server, m_selection.jobs(), ViewerDialog::Purpose::Connect);
}

void JobActions::withSpec(const std::function<void(const JobSpec&)>& use)
{
    m_server.api().job(m_selection.first().id).then(this, [this, use](const Result<Job>& job) {
        if (job)
            use(job->spec);
        else
            emit failed(job.error().message);
    });
}

void JobActions::copy()
{
    const auto open = [this](JobSpec spec) {
        spec.templateName = m_server.library().exported(spec).templateName; // Unless that has changed under the job.
        emit copyRequested(spec);
    };
    if (!m_selection.isOneSweep()) {
        withSpec(open);
        return;
    }
    m_server.api()
        .allJobs({.group = m_selection.sweeps().first()})
        .then(this, [this, open](const Result<QList<Job>>& jobs) {
            if (!jobs)
                emit failed(jobs.error().message);
            else if (!jobs->isEmpty())
                open(sweepOf(*jobs));
        });
}

void JobActions::copyLink()
{
    const JobLink link{m_selection.isOneSweep() ? m_selection.sweeps().first() : m_selection.first().id,
                       m_server.api().locator().remote.value_or(ServerAddress{}).url};
    QGuiApplication::clipboard()->setText(link.toString());
    emit reported(tr("The link is copied."));
}

void JobActions::exportFile()
{
    withSpec([this](const JobSpec& spec) {
        exportJobFile(m_page, m_server.library().exported(spec),
                      [this](const Result<QString>& done) { emit reported(done); });
    });
}

void JobActions::keepAsTemplate()
{
    withSpec([this](const JobSpec& spec) {
        saveAsTemplate(m_page, m_server, m_server.library().templateFrom(spec),
                       [this](const Result<QString>& done) { emit reported(done); });
    });
}

void JobActions::remove()
{
    const QList<JobSummary> jobs = targets(JobAction::Delete);
    QList<JobSummary> staying = m_selection.jobs();
    staying.removeIf([this](const JobSummary& job) { return !m_server.member().whyNot(JobAction::Delete, job); });
    const QString why =
        staying.isEmpty() ? QString()
                          : tr("Not deleted: %1. %2")
                                .arg(subjectOf(staying),
                                     m_server.member().whyNot(JobAction::Delete, staying.first()).value_or(QString()));
    confirm(m_page, tr("Delete %1?").arg(subjectOf(jobs)),
            withNames(jobs, new DeletionDetails(m_server.api(), jobs, why)), tr("Delete"),
            [this, jobs] { applyInTurn(jobs, &Api::remove); });
}

} // namespace ty::ui
