#include "ui/pages/queue/QueuePage.h"

#include "models/core/Text.h"
#include "models/presentation/QueueForms.h"
#include "ui/pages/clusters/ClusterTest.h"
#include "ui/pages/common/FormDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QMenu>

namespace ty::ui {

QueuePage::QueuePage(ServerSession& server, const JobSet& jobs, ShownCluster& cluster)
    : LivePage(server, std::chrono::milliseconds(500)), m_jobs(jobs), m_cluster(cluster), m_pause(new QAction(this)),
      m_policy(new QAction(tr("Rules…"), this)), m_urgency(new QAction(this))
{
    m_ownControls = {makeButton(m_policy), makeButton(m_pause), makeTimelineCard()};
    setLayout(
        column({row({makePageTitle(tr("Queue")), stretch, m_ownControls[0], m_ownControls[1], cluster.makePicker()}),
                row({{m_gpus, 1}, {m_cpus, 1}, {m_waiting, 1}, {m_longest, 1}}, space::m),
                m_paused,
                m_away,
                notice(),
                makeTools(),
                {makeTableCard(m_table), 1},
                m_ownControls[2]},
               space::m));

    connect(&cluster, &ShownCluster::changed, this, &QueuePage::switchCluster);
    connect(m_policy, &QAction::triggered, this, &QueuePage::editPolicy);
    connect(m_pause, &QAction::triggered, this,
            [this, &server] { perform(server.api().setQueuePaused(m_cluster.name(), !m_queue.paused)); });
    connect(m_away, &Banner::actionClicked, this, [this, &server] { openClusterTest(this, server, m_cluster.name()); });
    connect(m_resume, &QAction::triggered, m_pause, &QAction::trigger);
    connect(m_table, &QueueTable::dropped, this, &QueuePage::drop);
    connect(m_table, &RowTable::opened, this, [this](const QModelIndex& index) {
        if (const QueueEntry* entry = m_rows->entryAt(index.row()); entry && !entry->isForeign())
            emit jobRequested(entry->id);
    });
    connect(m_timeline, &GpuTimeline::jobClicked, this, [this](const QString& id) {
        if (m_rows->rowOf(id) < 0)
            emit jobRequested(id);
        else
            m_table->selectRow(m_rows->rowOf(id));
    });
    switchCluster();
}

void QueuePage::forget()
{
    showQueue({.engine = m_cluster.engine()});
    m_waiting->setFigure("–");
}

void QueuePage::switchCluster()
{
    forget();
    setLoading();
    notice()->hide();
    for (QWidget* control : std::as_const(m_ownControls))
        control->setVisible(!isClustersOwn());
    m_ownControls[2]->setVisible(m_queue.capabilities().placesJobs); // Only there can starts be foreseen.
    // Waits grow while nothing changes, and no change tells of a cluster's other users.
    reloadEvery(std::chrono::seconds(m_queue.capabilities().placesJobs ? 30 : 5));
    reload();
}

QLayout* QueuePage::makeTools()
{
    m_hint = new ElidedLabel(Type::Caption, ColorRole::Muted);
    m_urgency->setShortcut(Qt::CTRL | Qt::Key_U);
    connect(m_urgency, &QAction::triggered, this, [this] {
        m_table->followSelection();
        if (const QueueEntry* entry = m_table->selected())
            perform(server().api().setUrgent(entry->id, !entry->urgent));
    });
    QBoxLayout* tools = row({{m_hint, 1}, makeButton(m_urgency), gap(space::xs)}, 6);
    for (const auto& [step, text, key] : {std::tuple(QueueStep::Top, tr("Move to top"), Qt::Key_Home),
                                          {QueueStep::Up, tr("Move up"), Qt::Key_Up},
                                          {QueueStep::Down, tr("Move down"), Qt::Key_Down},
                                          {QueueStep::Bottom, tr("Move to bottom"), Qt::Key_End}}) {
        QAction* action = m_moves[step] = new QAction(text, this);
        action->setShortcut(Qt::ALT | key);
        connect(action, &QAction::triggered, this, [this, to = step] {
            m_table->followSelection();
            if (const QueueEntry* entry = m_table->selected())
                move(QueueRows::handleOf(*entry), {to});
        });
        tools->addWidget(makeButton(action));
    }
    addActions(m_moves.values() << m_urgency);
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    menu->addActions(actions());
    menu->addSeparator();
    menu->addAction(tr("Show details"), this, [this] { emit m_table->opened(m_table->currentIndex()); });
    m_table->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_table, &QWidget::customContextMenuRequested, this,
            [this, menu](QPoint at) { menu->popup(m_table->viewport()->mapToGlobal(at)); });
    return tools;
}

QWidget* QueuePage::makeTimelineCard()
{
    m_timelineTitle = makeLabel(m_timeline->title(), Type::Strong);
    m_timelineArea = scrolling(padded(column({m_timeline}), {space::l, 0, space::l, 0}));
    m_timelineArea->setFixedHeight(m_timeline->height());
    const auto key = [](const QString& text, ColorRole colorRole) {
        return makeLabel("■ " + text, Type::Caption, colorRole);
    };
    QLayout* heading = row({m_timelineTitle, stretch, key(tr("Running"), ColorRole::Accent),
                            key(tr("Urgent"), ColorRole::Danger), key(tr("Normal"), ColorRole::Warning)},
                           space::m);
    return panel(padded(column({padded(heading, {space::l, 0, space::l, 0}), m_timelineArea}), {1, space::m, 1, 6}),
                 "card");
}

void QueuePage::fetch(QObject* owner)
{
    load(server().api().queue(m_cluster.name()), owner, [this](const Queue& queue) { showQueue(queue); });
}

void QueuePage::showQueue(const Queue& queue)
{
    m_queue = queue;
    const Machine& machine = queue.machine;
    m_gpus->setShare(machine.reserved.gpus, machine.total.gpus);
    m_cpus->setShare(machine.reserved.cpus(), machine.total.cpus());
    for (Tile* tile : machine.total.milliCpus == 0 ? QList{m_gpus, m_cpus} : QList<Tile*>())
        tile->setFigure("–"); // The nodes are not known.
    m_waiting->setFigure(counted(machine.waitingJobs, tr("job"), tr("jobs")));
    m_longest->setFigure(queue.waitingSince ? formatMinutes(queue.at - *queue.waitingSince) : "–");
    if (queue.paused)
        m_paused->announce(tr("The queue is paused. Running jobs go on, and none starts."), ColorRole::Warning);
    else
        m_paused->hide();
    // Slurm's queue cannot be loaded while it is away, but this one is Trainyard's own.
    const ClusterStatus status = server().statusOf(m_cluster.name());
    if (queue.capabilities().isRemote && !isClustersOwn() && !status.hasFiles() && !status.message.isEmpty())
        m_away->announce(tr("%1 is not connected, so nothing starts there. %2").arg(status.cluster, status.message),
                         ColorRole::Warning);
    else
        m_away->hide();
    setEmptyText("queue", tr("Nothing is waiting"), queue.items.isEmpty() ? emptyDetail() : QString());
    m_table->showQueue(queue);
    m_timeline->setQueue(queue);
    m_timelineTitle->setText(m_timeline->title());
    m_timelineArea->setFixedHeight(std::min(m_timeline->height(), std::max(160, height() / 4)));
}

/// The side bar counts the waiting trainings of all clusters.
QString QueuePage::emptyDetail() const
{
    const QString usual = tr("A job that cannot start at once waits here, with the reason.");
    if (m_jobs.count({JobStatus::Queued}) == 0) // Spares a pass over all jobs at each refresh.
        return usual;
    QMap<QString, int> elsewhere;
    for (const std::shared_ptr<const JobSummary>& job : m_jobs.shelf().jobs) {
        if (job && job->status == JobStatus::Queued && job->cluster != m_cluster.name())
            ++elsewhere[job->cluster];
    }
    QStringList counts;
    for (const auto& [cluster, count] : elsewhere.asKeyValueRange()) {
        const LibraryItem* item = server().library().find(LibraryKind::Cluster, cluster);
        counts << tr("%L1 on %2").arg(count).arg(item ? item->heading() : cluster);
    }
    return counts.isEmpty() ? usual
                            : tr("In other queues: %1. Choose the cluster at the top right.").arg(counts.join(", "));
}

/// A move that the account may not make stays on offer where only Slurm can tell, and the refusal says why.
void QueuePage::offerClustersMoves()
{
    const QueueEntry* entry = m_table->selected();
    m_table->setMovable(true);
    m_hint->setText(m_queue.note);
    for (const auto& [step, action] : m_moves.asKeyValueRange()) {
        const bool goesUp = step <= QueueStep::Up;
        std::optional<QString> why;
        if (!entry)
            why = tr("Select a waiting job first.");
        else if (!entry->movable)
            why = entry->reason.code == ReasonCode::Held ? entry->reason.text
                                                         : tr("Only Slurm's operators can move another user's job.");
        else if (entry->place == (goesUp ? 1 : m_queue.machine.waitingJobs))
            why = goesUp ? tr("It is the first.") : tr("It is the last.");
        offer(action, tr("By its priority in Slurm"), why);
    }
    m_urgency->setText(entry && entry->urgent ? tr("Make normal") : tr("Make urgent"));
    offerToAdmins(
        m_urgency, tr("It goes just behind the other urgent jobs"),
        reasonIf(!entry || !entry->movable || entry->isForeign(), tr("Select one of your waiting jobs first.")));
    for (QAction* action : {m_pause, m_policy})
        offer(action, {}, tr("Slurm has one order, and its own rules."));
}

void QueuePage::move(const QString& handle, const QueueMove& where)
{
    if (isClustersOwn())
        perform(server().api().moveOnCluster(m_cluster.name(), handle, where));
    else
        perform(server().api().move(handle, where));
}

void QueuePage::offerActions()
{
    if (isClustersOwn()) {
        offerClustersMoves();
        return;
    }
    const QueueEntry* entry = m_table->selected();
    const std::optional<QString> unchosen = reasonIf(!entry, tr("Select a waiting job first."));
    const bool isAdmin = server().member().isAdmin();
    m_table->setMovable(isAdmin);
    m_hint->setText(isAdmin ? tr("Jobs start in this order. Drag a row, or press Alt+↑ and Alt+↓.")
                            : tr("Jobs start in this order. Admins can change it."));
    const bool isUrgent = entry && entry->urgent;
    const int first = isUrgent ? 1 : m_queue.urgentJobs + 1;
    const int last = isUrgent ? m_queue.urgentJobs : m_queue.machine.waitingJobs;
    const QString part = isUrgent ? tr("the urgent jobs") : tr("the normal jobs");
    for (const auto& [step, action] : m_moves.asKeyValueRange()) {
        const bool goesUp = step <= QueueStep::Up;
        const bool isThere = entry && entry->place == (goesUp ? first : last);
        offerToAdmins(action, tr("Among %1").arg(part),
                      isThere ? (goesUp ? tr("It is the first of %1.") : tr("It is the last of %1.")).arg(part)
                              : unchosen);
    }
    m_urgency->setText(isUrgent ? tr("Make normal") : tr("Make urgent"));
    offerToAdmins(m_urgency,
                  isUrgent ? tr("It becomes the first of the normal jobs")
                           : tr("It becomes the last of the urgent jobs"),
                  unchosen);
    m_pause->setText(m_queue.paused ? tr("Resume queue") : tr("Pause queue"));
    m_pause->setIcon(icon(m_queue.paused ? "play" : "pause", ColorRole::Muted));
    offerToAdmins(m_pause, m_queue.paused ? tr("Start jobs again") : tr("Start no job. Running ones go on"),
                  std::nullopt);
    offerToAdmins(m_resume, tr("Start jobs again"), std::nullopt);
    offerToAdmins(m_policy, tr("Preemption and time limits"), std::nullopt);
    m_timeline->setHighlighted(entry ? entry->id : QString());
}

void QueuePage::drop(const QString& id, int gap)
{
    if (const std::optional<QueueMove> where = m_rows->moveInto(gap))
        move(id, *where);
    else
        perform(server().api().setUrgent(id, m_rows->liesAmongUrgent(gap)));
}

void QueuePage::editPolicy()
{
    QList<FormEntry> entries = queuePolicyEntries();
    entries.removeIf(
        [this](const FormEntry& entry) { return entry.key == "preemption" && !m_queue.capabilities().placesJobs; });
    auto* fields = new FieldSet(entries, {});
    fields->setValues(writeQueuePolicy(m_queue.policy));
    const auto save = [this](const DocumentNode& values, QObject* owner, const auto& done) {
        const auto take = [done](const Result<Queue>& saved) { done(saved ? Result<>() : saved.error()); };
        if (const Result<QueuePolicy> policy = readQueuePolicy(values))
            server().api().setQueuePolicy(m_cluster.name(), *policy).then(owner, take);
        else
            done(policy.error());
    };
    openFormDialog(this, tr("Rules of the queue"), fields, save);
}

} // namespace ty::ui
