#include "ui/pages/jobs/TrashList.h"

#include "models/core/Text.h"
#include "models/presentation/JobDetails.h"
#include "ui/pages/jobs/BatchTexts.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

/// Adds up the sizes of the jobs, and lists what a purge removes and what it keeps.
Async<> measureFootprint(Api& api, QList<JobSummary> jobs, TextBlock* removed, TextBlock* kept)
{
    Footprint total;
    for (const JobSummary& job : std::as_const(jobs)) {
        const Result<Footprint> footprint = co_await api.footprint(job.id).on(removed);
        if (!footprint) {
            removed->setContent(Tr::tr("Logs, metrics, events, outputs and checkpoints. Their size is not known: %1")
                                    .arg(footprint.error().message));
            co_return;
        }
        total.logBytes += footprint->logBytes;
        total.outputBytes += footprint->outputBytes;
        total.checkpointBytes += footprint->checkpointBytes;
        total.codeBytes += footprint->codeBytes;
        total.kept << footprint->kept;
    }

    const auto describe = [](const Detail& detail) { return QString("%1 (%2)").arg(detail.label, detail.value); };
    removed->setContent(linesOf(footprintDetails(total), describe));
    constexpr qsizetype listed = 5;
    total.kept.removeDuplicates();
    if (!total.kept.isEmpty())
        kept->setContent(Tr::tr("Your own code and data:") + '\n' + total.kept.mid(0, listed).join('\n')
                         + (total.kept.size() > listed ? "\n…" : ""));
}

QWidget* makeDeletionDetails(Api& api, const QList<JobSummary>& jobs)
{
    auto* removed = new TextBlock(Tr::tr("Logs, metrics, events, outputs and checkpoints. Measuring…"));
    removed->setAccessibleName(Tr::tr("Removed"));
    auto* kept = new TextBlock(Tr::tr("Your own code and data."));
    kept->setAccessibleName(Tr::tr("Kept"));
    spawn(measureFootprint(api, jobs, removed, kept));
    return panel(column({makeLabel(Tr::tr("This removes, for good:"), Type::Body, ColorRole::Muted), removed,
                         gap(space::s), makeLabel(Tr::tr("It leaves alone:"), Type::Body, ColorRole::Muted), kept},
                        space::xs));
}

} // namespace

void TrashList::open(QWidget* parent, ServerSession& server, const QString& project)
{
    auto* list = new TrashList(server, project);
    openDialog(parent, tr("Trash"), column({list}), {}, 680);
    list->setFocus();
}

TrashList::TrashList(ServerSession& server, QString project)
    : LivePage(server, std::chrono::seconds(2)), m_project(std::move(project)),
      m_rows(new TextTable({tr("Name"), tr("Project"), tr("Status"), tr("Deleted"), tr("Kept until")}, this)),
      m_table(new RowTable(m_rows, tr("Deleted jobs"), [this](const QModelIndex& index) { return lookOf(index); }))
{
    m_table->setColumnWidths(Name, {{Project, 90}, {Status, 124}, {Deleted, 116}, {KeptUntil, 116}});
    setLayout(column(
        {row({makeButton(m_restore), makeButton(m_purge), stretch}), notice(), {makeTableCard(m_table), 1}}, space::m));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    setFixedHeight(380);

    connect(m_restore, &QAction::triggered, this,
            [this] { apply(JobAction::Restore, targets(), tr("Restored %1.").arg(subjectOf(targets()))); });
    connect(m_table, &RowTable::opened, m_restore, &QAction::trigger);
    connect(m_purge, &QAction::triggered, this, &TrashList::purge);
}

void TrashList::fetch(QObject* owner)
{
    load(server().api().allJobs({.project = m_project, .deleted = true}), owner,
         [this](const QList<Job>& jobs) { showJobs(jobs); });
}

void TrashList::showJobs(QList<Job> jobs)
{
    std::ranges::stable_sort(jobs, std::greater(), &Job::deletedAt);
    m_jobs.clear();
    QList<QStringList> rows;
    for (const Job& job : std::as_const(jobs)) {
        m_jobs << job.summary();
        rows << QStringList{job.spec.name, job.spec.project, label(job.status()),
                            formatMoment(job.deletedAt.value_or(now())),
                            QLocale().toString(toLocal(job.purgeAt.value_or(now())), "d MMM HH:mm")};
    }
    m_rows->setRows(idsOf(m_jobs), rows);
    if (!m_table->selectionModel()->hasSelection())
        m_table->selectRow(0);
    setEmptyText("trash", tr("The trash is empty"),
                 tr("A deleted job stays here for 7 days, with its logs and results."));
}

CellLook TrashList::lookOf(const QModelIndex& index) const
{
    if (index.column() == Status)
        return {.pill = Pill::of(m_jobs.value(index.row()).status)};
    return {.colorRole = index.column() == Name ? ColorRole::Text : ColorRole::Muted};
}

QList<JobSummary> TrashList::targets() const
{
    QList<JobSummary> jobs;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows()) {
        if (const JobSummary job = m_jobs.value(index.row()); !server().member().whyNot(JobAction::Restore, job))
            jobs << job;
    }
    std::ranges::sort(jobs, {}, &JobSummary::listedAt);
    return jobs;
}

void TrashList::offerActions()
{
    const QModelIndexList selected = m_table->selectionModel()->selectedRows();
    std::optional<QString> why;
    if (selected.isEmpty())
        why = tr("Select a job first.");
    else if (targets().isEmpty())
        why = server().member().whyNot(JobAction::Restore, m_jobs.value(selected.first().row()));
    offer(m_restore, tr("Put it back in the list"), why);
    offer(m_purge, tr("Remove it now, and free its space"), why);
}

void TrashList::apply(JobAction action, const QList<JobSummary>& jobs, const QString& news)
{
    const JobBatch batch{.action = action, .jobs = idsOf(jobs), .brief = true};
    server().api().apply(batch).then(this, [this, news](const Result<BatchResult>& result) {
        if (!result)
            notice()->announce(result.error().message);
        else if (!result->refusals.isEmpty())
            notice()->announce(linesAbout(result->refusals));
        else if (!result->warnings.isEmpty())
            notice()->announce(linesAbout(result->warnings), ColorRole::Warning);
        else
            notice()->announce(news, ColorRole::Muted);
        reload();
    });
}

void TrashList::purge()
{
    const QList<JobSummary> jobs = targets();
    confirm(this, tr("Delete %1 for good?").arg(subjectOf(jobs)),
            withNames(jobs, makeDeletionDetails(server().api(), jobs)), tr("Delete for good"),
            [this, jobs] { apply(JobAction::Purge, jobs, tr("Deleted %1 for good.").arg(subjectOf(jobs))); });
}

} // namespace ty::ui
