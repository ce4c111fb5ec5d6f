#include "ui/pages/details/CheckpointsTab.h"

#include "models/core/Text.h"
#include "models/presentation/ResultDetails.h"
#include "ui/pages/common/Verbs.h"
#include "ui/widgets/Layout.h"

#include <QHeaderView>

namespace ty::ui {
namespace {

QString stateOf(const Checkpoint& checkpoint)
{
    if (!checkpoint.settled)
        return Tr::tr("Being saved");
    if (!checkpoint.complete)
        return Tr::tr("Incomplete");
    return checkpoint.best ? Tr::tr("Best") : Tr::tr("Settled");
}

} // namespace

CheckpointsTab::CheckpointsTab(JobWatch& watch)
    : m_watch(watch), m_refresher(std::chrono::seconds(1), [this](QObject* owner) { fetch(owner); }),
      m_table(new RowTable(m_rows, tr("Checkpoints"), [this](const QModelIndex& index) {
          if (index.column() == m_rows->columnCount() - 1 && m_checkpoints.value(index.row()).best)
              return CellLook{.colorRole = ColorRole::Success, .isStrong = true};
          return CellLook{index.column() == 0 ? ColorRole::Text : ColorRole::Muted};
      }))
{
    m_table->verticalHeader()->setDefaultSectionSize(30);
    m_table->setColumnWidths(0, {{1, 70}, {3, 130}, {4, 84}, {5, 110}});
    m_table->horizontalHeader()->setSectionResizeMode(2, QHeaderView::Stretch);

    addWidget(m_placeholder);
    addWidget(panel(
        column({padded(row({{m_brief, 1}, makeButton(m_copy)}), {space::l, space::m, space::l, 0}), {m_table, 1}}, 0)));

    connect(m_copy, &QAction::triggered, this, &CheckpointsTab::copyFromChosen);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &CheckpointsTab::offerCopy);
    for (const auto signal : {&ServerSession::stateChanged, &ServerSession::rightsChanged})
        connect(&watch.server(), signal, this, &CheckpointsTab::offerCopy);
    // Samples come steadily while a job runs, so they serve as the clock.
    connect(&watch, &JobWatch::metricsChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::switched, this, [this] {
        showCheckpoints({});
        m_placeholder->setMessage({}, tr("Loading…"));
        m_refresher.restart();
    });
}

void CheckpointsTab::fetch(QObject* owner)
{
    if (!m_watch.job()) {
        m_refresher.finished();
        return;
    }
    m_watch.server().api().checkpoints(m_watch.id()).then(owner, [this](const Result<Page<Checkpoint>>& page) {
        m_refresher.finished();
        if (!page) {
            m_placeholder->setError(m_watch.server().isLive(), tr("The checkpoints could not be listed"),
                                    page.error().message);
            return;
        }

        m_placeholder->setMessage("box", tr("No checkpoints"),
                                  m_watch.job() && m_watch.job()->external
                                      ? tr("Trainyard does not know where a job of plain sbatch saves them.")
                                      : tr("The models that the script saves show here, wherever in its folders. %1")
                                            .arg(goWithPod()
                                                     ? tr("Without a volume, only their export outlives the pod.")
                                                     : tr("Every attempt finds them there.")));
        showCheckpoints(page->items);
    });
}

bool CheckpointsTab::goWithPod() const
{
    if (!m_watch.job() || !m_watch.job()->capabilities().usesVolumes)
        return false;
    const LibraryItem* cluster = m_watch.server().library().find(LibraryKind::Cluster, m_watch.job()->spec.cluster);
    if (!cluster || !cluster->access.hasDisk())
        return true;
    return cluster->access.volume.isEmpty() && m_watch.job()->current().startedAt && m_watch.job()->volume.isEmpty();
}

void CheckpointsTab::showCheckpoints(const QList<Checkpoint>& checkpoints)
{
    m_checkpoints = checkpoints;
    fillRows(*m_rows, checkpoints, &Checkpoint::name, [](const Checkpoint& checkpoint) {
        return QStringList{checkpoint.name,
                           checkpoint.step ? QString::number(*checkpoint.step) : "–",
                           figuresText(checkpoint),
                           QLocale().toString(toLocal(checkpoint.modifiedAt), "d MMM HH:mm:ss"),
                           formatSize(checkpoint.bytes),
                           stateOf(checkpoint)};
    });
    if (!m_table->selectionModel()->hasSelection())
        m_table->selectRow(
            static_cast<int>(std::ranges::find(checkpoints, true, &Checkpoint::settled) - checkpoints.begin()));
    offerCopy();

    const std::optional<int> keep = m_watch.job() ? m_watch.job()->spec.checkpointPolicy().keep : std::nullopt;
    QString retention = tr("all are kept");
    if (goWithPod())
        retention = tr("they go with the pod");
    else if (keep)
        retention = tr("the newest %1 are kept").arg(*keep);
    qint64 bytes = 0;
    for (const Checkpoint& checkpoint : checkpoints)
        bytes += checkpoint.bytes;
    const QString count = counted(static_cast<double>(checkpoints.size()), tr("checkpoint"), tr("checkpoints"));
    m_brief->setText(joined({count, formatSize(bytes), retention}));
    setCurrentIndex(checkpoints.isEmpty() ? 0 : 1);
}

void CheckpointsTab::copyFromChosen()
{
    const int row = m_table->selectedRow();
    if (!m_watch.job() || row < 0)
        return;
    const QString from = jobScheme + m_watch.id() + '/' + m_checkpoints[row].name;
    JobSpec spec = overlay(m_watch.job()->spec, {.checkpoints = CheckpointPolicy{.from = from}});
    spec.templateName = m_watch.server().library().exported(spec).templateName;
    emit copyRequested(spec);
}

void CheckpointsTab::offerCopy()
{
    std::optional<QString> whyNot = tr("Select a checkpoint first.");
    if (goWithPod())
        whyNot = tr("Another job can start only from a checkpoint on a volume.");
    else if (m_table->selectionModel()->hasSelection())
        whyNot = m_watch.server().member().whyNotWork();
    offerVerb(m_copy, m_watch.server(), tr("Start a new job from a copy of the selected checkpoint"), whyNot);
}

} // namespace ty::ui
