#include "models/viewmodels/TextTable.h"
#include "models/viewmodels/jobs/JobListModel.h"
#include "tests/support/Testing.h"

#include <QAbstractItemModelTester>
#include <QItemSelectionModel>
#include <QRandomGenerator>

namespace ty::test {

class JobListTest : public QObject {
    Q_OBJECT

    static JobSummary job(const QString& name, JobStatus status, qint64 seconds)
    {
        return {.id = name,
                .name = name,
                .status = status,
                .createdAt = fromEpochMs(-seconds), // The clock has been set back between any two.
                .listedAt = fromEpochMs(seconds),
                .startedAt = Time(),
                .endedAt = fromEpochMs(seconds * 1000)};
    }

    static QStringList names(const JobListModel& model)
    {
        QStringList names;
        for (int row = 0; row < model.rowCount(); ++row)
            names << model.jobAt(model.index(row, 0)).name;
        return names;
    }

    static void replaceAll(JobSet& jobs, const QList<JobSummary>& all)
    {
        jobs.beginListing();
        for (qsizetype first = 0; first < all.size(); first += 500)
            jobs.addPage(all.mid(first, 500));
        jobs.endSnapshot();
    }

    static JobSummary randomJob(QRandomGenerator& random, int count)
    {
        const int number = random.bounded(count);
        JobSummary made = job(QString("run-%1").arg(number), static_cast<JobStatus>(random.bounded(8)), number / 2);
        made.progress.loss = random.bounded(5);
        made.endedAt = hasEnded(made.status) ? made.endedAt : std::nullopt;
        made.group = made.groupName = number % 3 == 0 ? QString("grid-%1").arg(number % 4) : QString();
        return made;
    }

    static void changeSomething(QRandomGenerator& random, JobSet& jobs, JobListModel& shown, int count)
    {
        switch (random.bounded(12)) {
        case 0:
            shown.sort(random.bounded(JobColumns::ColumnCount), static_cast<Qt::SortOrder>(random.bounded(2)));
            break;
        case 1:
            shown.setQuery(QStringList{"", "", "1", "run 2", "failed"}[random.bounded(5)]);
            break;
        case 2:
            shown.setStatuses(QList{JobStatus::Running, JobStatus::Failed}.first(random.bounded(3)));
            break;
        case 3:
            shown.setOpen(QString("grid-%1").arg(random.bounded(4)), random.bounded(2) == 0);
            break;
        case 4:
            jobs.setClock(jobs.clock() + std::chrono::seconds(random.bounded(100)));
            break;
        default:
            for (int changes = random.bounded(30); changes >= 0; --changes) {
                if (random.bounded(4) == 0)
                    jobs.remove(randomJob(random, count).id);
                else
                    jobs.put(randomJob(random, count));
            }
            jobs.settle();
        }
    }

private slots:
    void itSortsByValueAndFiltersAsJobsChange()
    {
        JobSet jobs;
        JobListModel shown(jobs);
        const QAbstractItemModelTester shownTester(&shown);
        replaceAll(jobs, {job("run-10", JobStatus::Failed, 9), job("Run-2", JobStatus::Running, 3600),
                          job("other", JobStatus::Failed, 100)});
        shown.sort(JobListModel::Name);
        QCOMPARE(names(shown), (QStringList{"other", "Run-2", "run-10"}));
        shown.sort(JobListModel::RunTime);
        QCOMPARE(names(shown), (QStringList{"run-10", "other", "Run-2"}));

        shown.setQuery("FAILED run");
        QCOMPARE(names(shown), QStringList{"run-10"});
        shown.setQuery({});
        shown.setStatuses({JobStatus::Running});
        jobs.put(job("other", JobStatus::Running, 100));
        jobs.remove("run-10");
        jobs.settle();
        QCOMPARE(names(shown), (QStringList{"other", "Run-2"}));
        QCOMPARE(jobs.count({JobStatus::Running}), 2);
        QCOMPARE(jobs.count({JobStatus::Failed}), 0);
    }

    void aSweepsJobsStayUnderItsRow()
    {
        const auto member = [](const QString& name, JobStatus status, qint64 seconds) {
            JobSummary summary = job(name, status, seconds);
            summary.group = summary.groupName = "grid";
            return summary;
        };
        JobSet jobs;
        JobListModel shown(jobs);
        const QAbstractItemModelTester tester(&shown);
        replaceAll(jobs, {job("new", JobStatus::Completed, 9), member("b", JobStatus::Queued, 3),
                          member("a", JobStatus::Running, 2), job("old", JobStatus::Stopped, 1)});
        shown.sort(JobListModel::Created, Qt::DescendingOrder);
        QCOMPARE(names(shown), (QStringList{"new", "grid", "old"}));
        QCOMPARE(jobs.count({}), 4);
        shown.setOpen("grid", true);
        QCOMPARE(names(shown), (QStringList{"new", "grid", "a", "b", "old"}));

        shown.sort(JobListModel::Status);
        QCOMPARE(names(shown), (QStringList{"grid", "b", "a", "old", "new"}));
        jobs.put(member("a", JobStatus::Completed, 2));
        jobs.put(member("b", JobStatus::Failed, 3));
        jobs.settle();
        QCOMPARE(names(shown), (QStringList{"old", "new", "grid", "a", "b"}));
        shown.setStatuses({JobStatus::Completed});
        QCOMPARE(names(shown), (QStringList{"new", "grid", "a"}));
        QCOMPARE(shown.selectionOf({shown.indexOf("grid"), shown.indexOf("grid")}).size(), 1);

        jobs.remove("a");
        jobs.settle();
        replaceAll(jobs, {});
        QCOMPARE(jobs.count({}), 0);
    }

    void aNewSnapshotKeepsTheRowsThatStay()
    {
        JobSet jobs;
        JobListModel shown(jobs);
        const QAbstractItemModelTester tester(&shown);
        replaceAll(jobs, {job("a", JobStatus::Running, 1), job("b", JobStatus::Running, 2)});
        const QPersistentModelIndex kept = shown.indexOf("b").siblingAtColumn(JobColumns::Status);
        replaceAll(jobs, {job("c", JobStatus::Queued, 3), job("b", JobStatus::Completed, 2)});
        QCOMPARE(kept.data().toString(), "Completed");
        QCOMPARE(names(shown), (QStringList{"c", "b"}));
    }

    void afterAnyChangesItIsAsIfArrangedAfresh_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("short") << 60;
        QTest::newRow("on a worker thread") << int{2 * JobListModel::shortList};
    }
    void afterAnyChangesItIsAsIfArrangedAfresh()
    {
        QFETCH(int, count);
        QRandomGenerator random(1);
        JobSet jobs;
        JobListModel shown(jobs);
        const QAbstractItemModelTester tester(&shown);
        QItemSelectionModel selection(&shown);
        for (int i = 0; i < count; ++i)
            jobs.put(randomJob(random, count));
        jobs.setClock(fromEpochMs(1000));
        jobs.settle();
        for (int round = 0; round < (count < 100 ? 500 : 40); ++round) {
            const int first = random.bounded(shown.rowCount() + 1);
            selection.select({shown.index(first, 0), shown.index(std::min(first + 5, shown.rowCount() - 1), 0)},
                             QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            QMap<QString, QPersistentModelIndex> selected;
            for (const QModelIndex& index : selection.selectedRows())
                selected[shown.jobAt(index).id] = index;
            for (int i = 0; i < 4; ++i)
                changeSomething(random, jobs, shown, count);
            bool isArranged = false;
            shown.whenArranged(this, [&isArranged] { isArranged = true; });
            WAIT_UNTIL(isArranged);

            QStringList expected;
            for (const int slot : shown.arrangement().arrange(jobs.shelf(), jobs.clock(), false))
                expected << jobs.shelf().at(slot).name;
            QCOMPARE(names(shown), expected);
            for (const auto& [id, index] : selected.asKeyValueRange())
                QVERIFY(!index.isValid() || (shown.jobAt(index).id == id && selection.isSelected(index)));
            for (const QModelIndex& index : selection.selectedRows())
                QVERIFY(selected.contains(shown.jobAt(index).id));
        }
    }

    void aTextTablesSelectionStaysOnItsRow()
    {
        TextTable table({"Name"}, nullptr);
        const QAbstractItemModelTester tester(&table);
        table.setRows({"a", "b", "c"}, {{"a"}, {"b"}, {"c"}});
        const QPersistentModelIndex chosen = table.index(2, 0);
        table.setRows({"d", "c", "a"}, {{"d"}, {"c2"}, {"a"}});
        QCOMPARE(chosen.row(), 1);
        QCOMPARE(chosen.data(), "c2");
    }
};

TY_TEST(JobListTest);

} // namespace ty::test

#include "JobListTest.moc"
