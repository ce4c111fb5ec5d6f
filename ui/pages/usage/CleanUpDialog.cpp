#include "ui/pages/usage/CleanUpDialog.h"

#include "models/core/Text.h"
#include "models/viewmodels/TextTable.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/RowTable.h"

#include <QCheckBox>
#include <QHeaderView>

namespace ty::ui {
namespace {

void showPreview(TextTable& table, const DiskUse& chosen)
{
    QStringList keys;
    QList<QStringList> rows;
    for (const CachedSource& source : chosen.cache) {
        keys << source.id;
        rows << QStringList{source.name, {}, Tr::tr("Download"), formatSize(source.bytes)};
    }
    for (const JobOnDisk& job : chosen.jobs) {
        keys << job.id;
        rows << QStringList{job.name, job.project, job.deletedAt ? Tr::tr("Deleted") : label(job.status),
                            formatSize(job.bytes)};
    }
    table.setRows(keys, rows);
}

} // namespace

void askForCleanUp(QWidget* parent, const DiskUse& disk, const QString& project,
                   const std::function<void(const CleanUp&)>& confirmed)
{
    static constexpr std::array statuses{JobStatus::Failed, JobStatus::Stopped, JobStatus::Completed};
    QList<QCheckBox*> boxes;
    QBoxLayout* kinds = row({}, space::m);
    for (const JobStatus status : statuses)
        kinds->addWidget(boxes.emplace_back(makeCheckBox(label(status))));
    boxes.first()->setChecked(true);
    QCheckBox* trash = makeCheckBox(Tr::tr("Trash"));
    QCheckBox* downloads = makeCheckBox(Tr::tr("Unused downloads"));
    kinds->addWidget(trash);
    kinds->addStretch();
    QComboBox* age = makeComboBox(Tr::tr("Age"));
    for (const int days : {30, 7, 1, 0})
        age->addItem(days == 0 ? Tr::tr("Of any age")
                               : Tr::tr("Older than %1").arg(counted(days, Tr::tr("day"), Tr::tr("days"))),
                     days);
    auto* rows = new TextTable({Tr::tr("Name"), Tr::tr("Project"), Tr::tr("State"), Tr::tr("Size")}, age);
    auto* table = new RowTable(rows, Tr::tr("Preview"), [](const QModelIndex& index) {
        return CellLook{index.column() == 0 ? ColorRole::Text : ColorRole::Muted};
    });
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    table->horizontalHeader()->setDefaultSectionSize(92);
    table->verticalHeader()->setDefaultSectionSize(28);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setFixedHeight(200);
    QLabel* summary = makeParagraph({}, Type::Body, ColorRole::Text);

    const auto chosen = std::make_shared<DiskUse>();
    Dialog* dialog =
        confirm(parent, Tr::tr("Clean up the disk"),
                column({kinds, row({downloads, stretch, age}), panel(padded(column({table}), 1), "well"), summary}),
                Tr::tr("Remove"), [chosen, confirmed] { confirmed(CleanUp::of(*chosen)); });
    dialog->setWindowTitle(Tr::tr("Clean up"));
    auto* remove = dialog->lastButton();
    const auto preview = [=] {
        CleanUpRule rule{
            std::chrono::days(age->currentData().toInt()), {}, downloads->isChecked(), project, trash->isChecked()};
        for (qsizetype i = 0; const JobStatus status : statuses) {
            if (boxes[i++]->isChecked())
                rule.statuses << status;
        }
        *chosen = rule.select(disk, now());
        showPreview(*rows, *chosen);
        remove->setEnabled(rows->rowCount() > 0);
        const QString effect = rows->rowCount() == 0
                                   ? Tr::tr("Nothing matches.")
                                   : Tr::tr("This removes %1, for good. A job goes with its logs, outputs "
                                            "and checkpoints. Your own code and data stay.")
                                         .arg(describeChoice(*chosen));
        summary->setText(joined({effect, rule.sparedText(disk, now())}, " "));
    };
    for (QCheckBox* box : boxes + QList{trash, downloads})
        QObject::connect(box, &QCheckBox::clicked, dialog, preview);
    QObject::connect(age, &QComboBox::activated, dialog, preview);
    preview();
}

} // namespace ty::ui
