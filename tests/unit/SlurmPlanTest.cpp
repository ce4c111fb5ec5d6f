#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/Reorder.h"
#include "app/server/library/ComputeCards.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/Locations.h"
#include "tests/support/Testing.h"
#include "tests/unit/Specs.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace ty::test {

namespace slurm = server::slurm;

/// What is asked of Slurm.
class SlurmPlanTest : public QObject {
    Q_OBJECT

    /// g1 to g3, with four GPUs each.
    static ClusterStatus cluster()
    {
        ClusterStatus status{.cluster = "hpc", .partitions = {{"main", true}}};
        for (const char* name : {"g1", "g2", "g3"}) {
            Machine machine{name, {32'000, 100 * GiB, 4}};
            for (int i = 0; i < 4; ++i)
                machine.gpus << Gpu{i, "nvidia_a100_80gb"};
            status.nodes << ClusterNode{machine, "idle", {}, {"main"}};
        }
        return status;
    }
    static QString requestFor(const QByteArray& text)
    {
        const Result<slurm::NodeLayout> spread = slurm::layOutOn(specOf(text), cluster());
        if (!spread)
            return spread.error().fields.first().field;
        static const QRegularExpression resource("^#SBATCH --(nodes|cpus-per-task|mem|gres|nodelist|exclude)=");
        return slurm::scriptOf({.layout = *spread}).split('\n').filter(resource).join(' ').remove("#SBATCH --");
    }
    static QStringList idsOf(const QList<slurm::Record>& line, const QString& user = {})
    {
        QStringList ids;
        for (const slurm::Record& job : slurm::lineOf(line))
            ids << (user.isEmpty() || job.user == user ? QStringList(job.id) : QStringList());
        return ids;
    }

private slots:
    void tasksTakeAsFewNodesAsHoldThem_data()
    {
        QTest::addColumn<QString>("request");
        const QString gpus = " gres=gpu:nvidia_a100_80gb:";
        QTest::newRow("compute: {cpus: 0.5, memory: 1.5GiB}") << "nodes=1 cpus-per-task=1 mem=1536M";
        QTest::newRow("{compute: {gpus: 2, gpuType: A100}, deployment: {type: collective, workers: 2}}")
            << "nodes=1 cpus-per-task=2" + gpus + '4';
        QTest::newRow("{compute: {gpus: 2, gpuType: A100}, deployment: {type: collective, workers: 3}}")
            << "nodes=2 cpus-per-task=2" + gpus + '4';
        QTest::newRow("{compute: {gpus: 1}, slurm: {nodes: 3}, deployment: {type: mpi, workers: 3}}")
            << "nodes=3 cpus-per-task=1 gres=gpu:1";
        QTest::newRow("compute: {nodeNames: [g2]}") << "nodes=1 cpus-per-task=1 nodelist=g2";
        QTest::newRow("compute: {nodeNames: [g1, g2]}") << "nodes=1 cpus-per-task=1 exclude=g3";
        QTest::newRow("compute: {gpus: 5}") << "compute.gpus";
        QTest::newRow("slurm: {nodes: 2}") << "slurm.nodes";
        QTest::newRow("{compute: {gpus: 3}, deployment: {type: collective, workers: 4}}") << "deployment";
    }
    void tasksTakeAsFewNodesAsHoldThem() { QTEST(requestFor(QTest::currentDataTag()), "request"); }

    void noValueBecomesALineOfTheScript()
    {
        const QString script = slurm::scriptOf({.name = "a \"b\" \\\n#SBATCH --hold",
                                                .folder = "/w/it's $(x)",
                                                .options = {.constraint = "ib&a100"},
                                                .timeLimit = std::chrono::seconds(61)});
        for (const char* line : {"\n#SBATCH --job-name=\"a \\\"b\\\" \\\\ #SBATCH --hold\"\n", "\n#SBATCH --time=2\n",
                                 "\n#SBATCH --constraint=\"ib&a100\"\n", "\nbatch='/w/it'\\''s $(x)'\n"})
            VERIFY_CONTAINS(script, line);
    }

    void optionsAreTakenAsPeoplePasteThem()
    {
        const QStringList clean{"--mail-type=END", "--licenses=a b", "--exclusive"};
        QCOMPARE(specOf("slurm: {options: [--mail-type=END, --licenses=a b, --exclusive]}").slurm->options, clean);
        QCOMPARE(specOf("slurm:\r\n  options: |\r\n    #SBATCH --mail-type END\r\n    #SBATCH --licenses='a b' "
                        "--exclusive\r\n")
                     .slurm->options,
                 clean);
        const auto errorOf = [](const SlurmOptions& options) { return checkSlurmOptions(options).value(0).message; };
        QCOMPARE(errorOf({.options = clean}), "");
        VERIFY_CONTAINS(errorOf({.options = {"--part=gpu"}}), "slurm.partition");
        VERIFY_CONTAINS(errorOf({.options = {"-p gpu"}}), "long options");
        VERIFY_CONTAINS(errorOf({.partition = "gpu\n#SBATCH --hold"}), "not a name");
        VERIFY_CONTAINS(errorOf({.setup = "#SBATCH --hold"}), "sbatch options");
    }

    void aChangeOfClusterLosesNoPath()
    {
        const JobSpec own = specOf("data: [{name: d, path: /here, locations: {HPC: /there}}]");
        JobSpec spec = own;
        for (const auto& [name, path] : {std::pair("hpc", "/there"), {"other", "/here"}, {"hpc", "/there"}}) {
            spec.cluster = name;
            spec = placed(spec);
            QCOMPARE(spec.dataSources().first().path, path);
        }
        spec.cluster = "local";
        QVERIFY(placed(spec).data == own.data);
    }

    void eachCardFitsItsNodes()
    {
        QStringList names;
        for (const LibraryItem& card : server::computeCardsFor(cluster())) {
            names << card.name;
            QCOMPARE(refusalOf(slurm::layOutOn(card.spec, cluster())), "accepted");
        }
        QCOMPARE(names.join(' '), "hpc-nvidia_a100_80gb-1 hpc-nvidia_a100_80gb-4 hpc-cpu");
    }

    void anyMovesGiveTheOrderAskedForWithinTheRights()
    {
        QRandomGenerator random(7);
        for (int round = 0; round < 200; ++round) {
            const slurm::Rights rights{"me", round % 2 == 0};
            const QString whose = rights.isOperator ? QString() : rights.user;
            QList<slurm::Record> jobs;
            for (int i = 0; i < 9; ++i)
                jobs << slurm::Record{.id = QString::number(i),
                                      .state = "PENDING",
                                      .user = i % 3 == 0 ? "other" : "me",
                                      .priority = 10'000 + random.bounded(6)};
            for (int move = 0; move < 10; ++move) {
                QStringList wanted = idsOf(jobs, whose);
                const QString id = wanted.takeAt(random.bounded(wanted.size()));
                const qsizetype place = random.bounded(wanted.size());
                const QueueMove where{.before = wanted[place]};
                wanted.insert(place, id);
                for (const slurm::NiceChange& change : must(slurm::planMove(slurm::lineOf(jobs), id, where, rights))) {
                    slurm::Record& job = jobs[change.id.toInt()];
                    QVERIFY(rights.isOperator || (job.user == "me" && change.nice >= 0));
                    job.priority += job.nice - change.nice;
                    job.nice = change.nice;
                }
                QCOMPARE(idsOf(jobs, whose), wanted);
            }
        }
    }

    void withASharedAccountNoMoveChangesOrPassesAnotherMembersJob()
    {
        QRandomGenerator random(11);
        for (int round = 0; round < 200; ++round) {
            const slurm::Rights rights{"lab", round % 2 == 0, {"0", "3", "6"}};
            QList<slurm::Record> jobs;
            for (int i = 0; i < 9; ++i)
                jobs << slurm::Record{.id = QString::number(i),
                                      .state = "PENDING",
                                      .user = "lab",
                                      .priority = 10'000 + random.bounded(20),
                                      .nice = random.bounded(30)};
            const QString id = QString::number(random.bounded(9));
            const QStringList before = idsOf(jobs, "lab");
            const auto changes = slurm::planMove(slurm::lineOf(jobs), id, {QueueStep::Top}, rights);
            QVERIFY(!changes || !rights.othersJobs.contains(id));
            for (const slurm::NiceChange& change : changes ? *changes : QList<slurm::NiceChange>()) {
                QVERIFY(!rights.othersJobs.contains(change.id));
                slurm::Record& job = jobs[change.id.toInt()];
                job.priority += job.nice - change.nice;
            }
            const QStringList after = idsOf(jobs, "lab");
            for (const QString& other : rights.othersJobs)
                QVERIFY(after.indexOf(other) <= before.indexOf(other));
        }
    }
};

TY_TEST(SlurmPlanTest);

} // namespace ty::test

#include "SlurmPlanTest.moc"
