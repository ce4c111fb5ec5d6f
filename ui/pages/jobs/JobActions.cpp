#include "ui/pages/jobs/JobActions.h"

#include "models/client/session/JobLink.h"
#include "models/core/Text.h"
#include "models/domain/job/Sweep.h"
#include "ui/pages/common/Verbs.h"
#include "ui/pages/jobs/BatchTexts.h"
#include "ui/pages/library/JobReuse.h"
#include "ui/pages/viewers/ViewerDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"

#include "models/client/transfer/Submit.h"
#include "models/domain/job/JobWorkspace.h"
#include <QCheckBox>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace ty::ui {

JobActions::JobActions(ServerSession& server, QWidget* page)
    : QObject(page), m_server(server), m_page(page),
      m_activate(add(tr("Activate"), "play", Qt::CTRL | Qt::Key_R, &JobActions::activate)),
      m_rerun(add(tr("Run again"), "refresh", Qt::CTRL | Qt::SHIFT | Qt::Key_R, &JobActions::rerun)),
      m_pause(add(tr("Pause"), "pause", Qt::CTRL | Qt::Key_P, &JobActions::pause)),
      m_stop(add(tr("Stop"), "stop", Qt::CTRL | Qt::Key_Period, &JobActions::stop)),
      m_connect(add(tr("Connect"), "terminal", Qt::CTRL | Qt::Key_T, &JobActions::connectRequested)),
      m_browse(add(tr("JupyterLab or a port…"), "external", Qt::CTRL | Qt::SHIFT | Qt::Key_T, &JobActions::browse)),
      m_workspace(
          add(tr("Open in a workspace"), "terminal", Qt::CTRL | Qt::SHIFT | Qt::Key_K, &JobActions::openInWorkspace)),
      m_visualize(add(tr("TensorBoard"), "chart", Qt::CTRL | Qt::Key_B, &JobActions::visualize)),
      m_compare(add(tr("Compare"), "compare", Qt::CTRL | Qt::Key_M, &JobActions::compareRequested)),
      m_copy(add(tr("Copy && edit"), "copy", Qt::CTRL | Qt::Key_D, &JobActions::copy)),
      m_delete(add(tr("Delete"), "trash", Qt::Key_Delete, &JobActions::remove)),
      m_export(add(tr("Export job file…"), "download", QKeySequence::Save, &JobActions::exportFile)),
      m_asTemplate(
          add(tr("Save as template…"), "template", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &JobActions::keepAsTemplate)),
      m_openFolder(add(tr("Open folder"), "folder", Qt::CTRL | Qt::SHIFT | Qt::Key_O, &JobActions::openFolder)),
      m_copyPath(add(tr("Copy path"), "copy", Qt::CTRL | Qt::SHIFT | Qt::Key_P, &JobActions::copyPath)),
      m_copyLink(add(tr("Copy link"), "external", Qt::CTRL | Qt::SHIFT | Qt::Key_L, &JobActions::copyLink))
{
    setSelection({});
    connect(&server, &ServerSession::rightsChanged, this, [this] { setSelection(m_selection); });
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
    const std::optional<QString> unlessOne = reasonIf(jobs.size() > 1, tr("Select just one job."));
    const std::optional<QString> whyNotConnect = firstReason({unlessOne, whyNotAny(JobAction::Connect)});
    offer(m_activate,
          jobs.first().status == JobStatus::Paused ? tr("Resume it") : tr("Queue it again, as a new attempt"),
          whyNotQueue(JobAction::Activate));
    offer(m_rerun, tr("Start a new job from the same code and settings"), whyNotQueue(JobAction::Rerun));
    offer(m_openFolder, tr("Show its folder, with its results, in the file manager"),
          firstReason({unlessOne, whyNotOpenFolder()}));
    offer(m_copyPath, tr("The path of its folder"), unlessOne);
    offer(m_pause, tr("Freeze it. It still holds its GPUs and memory"), whyNotAny(JobAction::Pause));
    offer(m_stop, tr("End it, with all of its processes"), whyNotAny(JobAction::Stop));
    offer(m_connect, tr("Open a shell in its folder and environment"), whyNotConnect);
    offer(m_browse, tr("Open it in the browser"), whyNotConnect);
    offer(m_workspace, tr("Start a job for a shell or a notebook, with its files and its environment"),
          firstReason({unlessOne, reasonIf(!hasEnded(jobs.first().status), tr("It has not ended. Use Connect.")),
                       whyNotAny(JobAction::Rerun)}));
    offer(m_visualize, tr("Open TensorBoard or another viewer"), m_server.member().whyNotWork());
    offer(m_compare, tr("Lay their curves over each other, beside what differs"),
          reasonIf(jobs.size() < 2, tr("Select several jobs, or a sweep.")));
    offer(m_copy, tr("Start a new job from this one"),
          m_selection.isOneSweep() || !unlessOne ? m_server.member().whyNotWork() : unlessOne);
    offer(m_copyLink, tr("A link that opens it in the console"), m_selection.isOneSweep() ? std::nullopt : unlessOne);
    offer(m_export, tr("Write it as YAML or JSON, without its secrets"), unlessOne);
    offer(m_asTemplate, tr("Put it in the library, to start others from"),
          firstReason({unlessOne, m_server.member().whyNotWork()}));
    offer(m_delete, tr("Move it to the trash, with its logs and outputs"), whyNotAny(JobAction::Delete));
}

void JobActions::offer(QAction* action, const QString& purpose, std::optional<QString> why)
{
    if (m_selection.isEmpty())
        why = tr("Select a job first.");
    offerVerb(action, m_server, purpose, why);
}

QList<JobSummary> JobActions::targets(JobAction action) const
{
    QList<JobSummary> jobs = m_selection.jobs();
    jobs.removeIf([this, action](const JobSummary& job) { return m_server.member().whyNot(action, job).has_value(); });
    if (action == JobAction::Activate || action == JobAction::Rerun) {
        const QSet<QString> sweeps(m_selection.sweeps().begin(), m_selection.sweeps().end());
        QHash<QString, QList<JobSummary>> members;
        for (const JobSummary& job : std::exchange(jobs, {})) {
            if (sweeps.contains(job.group))
                members[job.group] << job;
            else
                jobs << job;
        }
        for (const QList<JobSummary>& sweep : std::as_const(members))
            jobs << targetsInSweep(action, sweep);
    }
    std::ranges::sort(jobs, {}, &JobSummary::listedAt);
    return jobs;
}

std::optional<QString> JobActions::whyNotAny(JobAction action) const
{
    const bool applies = std::ranges::any_of(
        m_selection.kinds(), [this, action](const JobSummary* job) { return !m_server.member().whyNot(action, *job); });
    return applies ? std::nullopt : m_server.member().whyNot(action, m_selection.first());
}

std::optional<QString> JobActions::whyNotQueue(JobAction action) const
{
    if (std::optional<QString> why = whyNotAny(action))
        return why;
    if (m_selection.isOneSweep() && targets(action).isEmpty())
        return whyNotInSweep(action);
    return std::nullopt;
}

std::optional<QString> JobActions::whyNotOpenFolder() const
{
    const JobSummary job = m_selection.first();
    if (job.cluster != localCluster)
        return tr("Its folder is on the cluster %1. The Files tab shows it.").arg(job.cluster);
    if (m_server.isRemote())
        return tr("Its folder is on %1. The Files tab shows it.").arg(m_server.placeName());
    if (job.attempt == 1 && !job.startedAt)
        return tr("Its folder is made when it starts.");
    return std::nullopt;
}

void JobActions::apply(JobBatch batch, const std::function<void(const BatchResult&)>& done)
{
    if (batch.jobs.isEmpty()) { // Only sweeps are selected, and the action is for none of their jobs.
        emit failed(whyNotInSweep(batch.action.value()));
        return;
    }
    batch.brief = true;
    m_server.api().apply(batch).then(this, [this, done](Result<BatchResult> result) {
        if (!result) {
            emit failed(result.error().message);
            return;
        }
        askBeforeOverwriting(*result);
        if (done)
            done(*result);
        if (!result->refusals.isEmpty())
            emit failed(linesAbout(result->refusals));
        else if (!result->warnings.isEmpty())
            emit warned(linesAbout(result->warnings));
    });
}

void JobActions::activate()
{
    apply({JobAction::Activate, idsOf(targets(JobAction::Activate))});
}

void JobActions::askBeforeOverwriting(BatchResult& result)
{
    QStringList ids;
    QString why;
    for (const BatchMessage& refusal : std::exchange(result.refusals, {})) {
        if (refusal.fields.value(0).field == "overwrite") {
            ids << refusal.id;
            why = refusal.fields.first().message;
        } else {
            result.refusals << refusal;
        }
    }
    if (ids.isEmpty())
        return;
    const QString question = ids.size() == 1 ? tr("Run it again over its results?")
                                             : tr("Run %L1 jobs again over their results?").arg(ids.size());
    confirm(m_page, question, why, tr("Run again"), [this, ids] { rerunJobs(ids, true); });
}

void JobActions::rerun()
{
    rerunJobs(idsOf(targets(JobAction::Rerun)), false);
}

void JobActions::rerunJobs(const QStringList& ids, bool overwrite)
{
    apply({.action = JobAction::Rerun, .jobs = ids, .overwrite = overwrite}, [this](const BatchResult& result) {
        if (result.ids.isEmpty())
            return;
        if (result.ids.size() > 1) {
            emit reported(tr("Submitted %L1 new jobs.").arg(result.ids.size()));
            return;
        }
        m_server.api().job(result.ids.first()).then(this, [this, result](const Result<Job>& job) {
            if (job && result.refusals.isEmpty())
                emit created(*job);
            if (result.refusals.isEmpty() && !result.warnings.isEmpty()) // Showing a job clears the news.
                emit warned(linesAbout(result.warnings));
        });
    });
}

void JobActions::pause()
{
    apply({JobAction::Pause, idsOf(targets(JobAction::Pause))});
}

void JobActions::stop()
{
    const QList<JobSummary> jobs = targets(JobAction::Stop);
    const auto options = std::make_shared<StopOptions>();
    const auto proceed = [this, jobs, options, sweeps = m_selection.sweeps()] {
        QList<JobSummary> others = jobs;
        others.removeIf([&sweeps](const JobSummary& job) { return sweeps.contains(job.group); });
        apply({JobAction::Stop, sweeps + idsOf(others), options->now, options->discardCheckpoints});
    };
    if (std::ranges::count(jobs, JobStatus::Queued, &JobSummary::status) == jobs.size()
        && m_selection.sweeps().isEmpty()) {
        proceed();
        return;
    }
    QLayout* details = withNames(
        jobs, makeParagraph(tr("Progress that the code has not saved is lost. Logs and outputs stay, and Activate "
                               "starts a new attempt.")
                            + (m_selection.sweeps().isEmpty()
                                   ? QString()
                                   : ' ' + tr("A sweep stops as one, also the jobs that a filter hides."))));
    const auto offer = [&](const QString& text, bool StopOptions::* option) {
        QCheckBox* box = makeCheckBox(text);
        connect(box, &QCheckBox::toggled, this, [options, option](bool isOn) { (*options).*option = isOn; });
        details->addWidget(box);
    };
    if (m_selection.sweeps().isEmpty()) {
        offer(tr("Kill at once, with no time to save"), &StopOptions::now);
        offer(tr("Remove the checkpoints"), &StopOptions::discardCheckpoints);
    }
    confirm(m_page, tr("Stop %1?").arg(subjectOf(jobs)), details, tr("Stop"), proceed);
}

void JobActions::visualize()
{
    ViewerDialog::open(m_page, m_server, m_selection.jobs(), ViewerDialog::Purpose::Visualize);
}

void JobActions::browse()
{
    ViewerDialog::open(m_page, m_server, m_selection.jobs(), ViewerDialog::Purpose::Connect);
}

void JobActions::withJob(const std::function<void(const Job&)>& use)
{
    m_server.api().job(m_selection.first().id).then(this, [this, use](const Result<Job>& job) {
        if (job)
            use(*job);
        else
            emit failed(job.error().message);
    });
}

void JobActions::openInWorkspace()
{
    withJob([this](const Job& job) {
        submitUnderFreeName(m_server.api(), workspaceFor(job)).then(this, [this](const Result<Job>& workspace) {
            if (workspace)
                emit created(*workspace);
            else
                emit failed(workspace.error().message);
        });
    });
}

void JobActions::openFolder()
{
    withJob([this](const Job& job) {
        if (QFileInfo::exists(job.workFolder))
            showFolder(m_page, job.workFolder);
        else
            emit failed(tr("The folder %1 does not exist.").arg(job.workFolder));
    });
}

void JobActions::copyPath()
{
    withJob([this](const Job& job) {
        QGuiApplication::clipboard()->setText(job.workFolder);
        emit reported(tr("Copied: %1").arg(job.workFolder));
    });
}

void JobActions::copy()
{
    const auto open = [this](JobSpec spec) {
        spec.templateName = m_server.library().exported(spec).templateName; // Unless that has changed under the job.
        emit copyRequested(spec);
    };
    if (!m_selection.isOneSweep()) {
        withJob([open](const Job& job) { open(job.spec); });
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
    withJob([this](const Job& job) {
        exportJobFile(m_page, m_server.library().exported(job.spec),
                      [this](const Result<QString>& done) { emit reported(done); });
    });
}

void JobActions::keepAsTemplate()
{
    withJob([this](const Job& job) {
        saveAsTemplate(m_page, m_server, m_server.library().templateFrom(job.spec),
                       [this](const Result<QString>& done) { emit reported(done); });
    });
}

/// Undo brings everything back but a job's place in the queue, so only that is worth a question.
void JobActions::remove()
{
    const QList<JobSummary> jobs = targets(JobAction::Delete);
    QList<BatchMessage> skipped;
    for (const JobSummary& job : m_selection.jobs()) {
        if (const std::optional<QString> why = m_server.member().whyNot(JobAction::Delete, job))
            skipped << BatchMessage{job.id, job.name, *why};
    }
    if (std::ranges::all_of(jobs, hasEnded, &JobSummary::status)) {
        moveToTrash(jobs, skipped);
        return;
    }
    QWidget* details = makeParagraph(tr("A job that has not ended loses its place in the queue. You can restore "
                                        "it from the trash, as a stopped one."));
    confirm(m_page, tr("Delete %1?").arg(subjectOf(jobs)), withNames(jobs, details), tr("Delete"),
            [this, jobs, skipped] { moveToTrash(jobs, skipped); });
}

void JobActions::moveToTrash(const QList<JobSummary>& jobs, const QList<BatchMessage>& skipped)
{
    const JobBatch batch{.action = JobAction::Delete, .jobs = idsOf(jobs), .brief = true};
    m_server.api().apply(batch).then(this, [this, jobs, skipped](const Result<BatchResult>& result) {
        if (!result || result->ids.isEmpty()) {
            emit failed(result ? linesAbout(result->refusals) : result.error().message);
            return;
        }
        QList<JobSummary> gone = jobs;
        const QSet<QString> ids(result->ids.begin(), result->ids.end());
        gone.removeIf([&ids](const JobSummary& job) { return !ids.contains(job.id); });
        QString news = tr("Moved %1 to the trash.").arg(subjectOf(gone));
        if (const QList<BatchMessage> staying = result->refusals + skipped; !staying.isEmpty())
            news += ' ' + tr("Not deleted:") + '\n' + linesAbout(staying);
        emit deleted(news, result->ids);
    });
}

void JobActions::restore(const QStringList& ids)
{
    apply({JobAction::Restore, ids});
}

} // namespace ty::ui
