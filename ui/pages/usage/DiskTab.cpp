#include "ui/pages/usage/DiskTab.h"

#include "ui/pages/common/PathChoice.h"
#include "ui/pages/usage/CleanUpDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QAction>

namespace ty::ui {

DiskTab::DiskTab(ServerSession& server)
    : LivePage(server, std::chrono::minutes(2)), // Measuring walks every job's folder.
      m_rows(new TextTable({tr("Name"), tr("Kind"), tr("Project"), tr("Member"), tr("State"), tr("Since"), tr("Size")},
                           this)),
      m_table(new RowTable(m_rows, tr("Disk use"), [this](const QModelIndex& index) { return diskLook(index); })),
      m_measure(new QAction(icon("refresh", ColorRole::Muted), tr("Measure again"), this)),
      m_clean(new QAction(icon("trash", ColorRole::Muted), tr("Clean up…"), this)),
      m_move(new QAction(icon("folder", ColorRole::Muted), tr("Change…"), this))
{
    m_table->setColumnWidths(Name,
                             {{Kind, 100}, {Project, 120}, {Member, 110}, {State, 130}, {Since, 120}, {Size, 170}});
    m_folder->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setLayout(column({row({makeButton(m_measure), {m_folder, 1}, makeButton(m_move), makeButton(m_clean)}),
                      row({{m_jobs, 1}, {m_cache, 1}, {m_snapshots, 1}, {m_free, 1}}, space::m),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));

    connect(m_measure, &QAction::triggered, this, &DiskTab::reload);
    connect(m_move, &QAction::triggered, this, &DiskTab::chooseFolder);
    connect(m_clean, &QAction::triggered, this, [this] {
        askForCleanUp(this, m_disk.value_or(DiskUse{}), m_project, [this](const CleanUp& wanted) { cleanUp(wanted); });
    });
    const auto open = [this](const QModelIndex& index) {
        if (const Row shown = m_shown.value(index.row()); shown.status && !shown.isDeleted)
            emit jobRequested(shown.id);
    };
    connect(m_table, &RowTable::opened, this, open);
    connect(m_table, &RowTable::linkClicked, this, open);
}

void DiskTab::setProject(const QString& project)
{
    m_project = project;
    if (m_disk)
        showDisk();
}

void DiskTab::fetch(QObject* owner)
{
    load(server().api().disk(), owner, [this](const DiskUse& disk) {
        m_disk = disk;
        showDisk();
    });
}

void DiskTab::showDisk()
{
    constexpr qsizetype mostShown = 1000;
    DiskUse disk = m_disk.value_or(DiskUse{});
    disk.jobs.removeIf([this](const JobOnDisk& job) { return !m_project.isEmpty() && job.project != m_project; });
    m_jobs->setFigure(formatSize(disk.jobBytes()));
    m_cache->setFigure(formatSize(disk.cacheBytes()));
    m_snapshots->setFigure(formatSize(disk.snapshotBytes));
    m_free->setFigure(formatSize(disk.freeBytes));

    m_folder->setText(tr("New jobs go to %1").arg(disk.jobsFolder));

    m_shown.clear();
    disk.jobs.removeIf([](const JobOnDisk& job) { return job.bytes == 0 && !hasEnded(job.status); });
    for (const JobOnDisk& job : disk.jobs.mid(0, mostShown)) {
        const std::optional<Time> since = job.deletedAt ? job.deletedAt : job.endedAt;
        const QString kind = job.deletedAt ? tr("In the trash") : tr("Job");
        m_shown << Row{job.id,
                       job.bytes,
                       job.status,
                       {job.name, kind, job.project, job.owner, label(job.status), since ? formatMoment(*since) : "–",
                        formatSize(job.bytes)},
                       job.deletedAt.has_value()};
    }
    for (const CachedSource& source : std::as_const(disk.cache))
        m_shown << Row{source.id,
                       source.bytes,
                       {},
                       {source.name, tr("Download"), "–", "–", source.inUse ? tr("In use") : tr("Not in use"),
                        formatMoment(source.fetchedAt), formatSize(source.bytes)}};
    std::ranges::stable_sort(m_shown, std::greater(), &Row::bytes);
    fillRows(*m_rows, m_shown, &Row::id, &Row::cells);
    setEmptyText("database", tr("Nothing is stored yet"),
                 tr("Each job's logs, outputs and checkpoints are listed here, beside the downloads."));
}

CellLook DiskTab::diskLook(const QModelIndex& index) const
{
    const Row shown = m_shown.value(index.row());
    if (index.column() == State && shown.status)
        return {.pill = Pill::of(*shown.status)};
    if (index.column() == Size)
        return {.bar = static_cast<double>(shown.bytes)
                       / static_cast<double>(std::max<qint64>(1, m_shown.value(0).bytes))};
    return {.colorRole = index.column() == Name || index.column() == Project || index.column() == Member
                             ? ColorRole::Text
                             : ColorRole::Muted,
            .isLink = index.column() == Name && shown.status && !shown.isDeleted};
}

void DiskTab::offerActions()
{
    offer(m_measure, tr("Look at the disk anew"), std::nullopt);
    offer(m_move, tr("Choose where the folders of new jobs lie. Earlier ones stay where they are"), std::nullopt);
    offer(m_clean, tr("Choose what to remove, and see it first"),
          reasonIf(m_shown.isEmpty(), tr("Nothing is stored yet.")));
}

void DiskTab::chooseFolder()
{
    const auto choose = [this](const QString& folder) {
        server().api().chooseJobsFolder({folder}).then(this, [this, folder](const Result<>& chosen) {
            if (chosen)
                notice()->report(tr("New jobs go to %1. Earlier ones stay where they are.").arg(folder));
            else
                notice()->announce(chosen.error().firstMessage());
            reload();
        });
    };
    choosePathOn({&server()}, this, tr("Choose where new jobs go"), PathKind::Folder,
                 m_disk.value_or(DiskUse{}).jobsFolder, choose);
}

void DiskTab::cleanUp(const CleanUp& wanted)
{
    server().api().cleanUp(wanted).then(this, [this](const Result<CleanUp>& done) {
        if (done && !done->refusals.isEmpty())
            notice()->announce(done->summary() + ' ' + tr("These stay (%L1):").arg(done->refusals.size()) + '\n'
                                   + done->refusals.mid(0, 3).join('\n'),
                               ColorRole::Warning);
        else
            notice()->report(done ? Result(done->summary()) : done.error());
        reload();
    });
}

} // namespace ty::ui
