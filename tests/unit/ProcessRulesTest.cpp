#include "app/common/system/Leftovers.h"
#include "app/common/system/Termination.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>

namespace ty::test {

/// Which leftover processes a job waits for, and in which order a Stop reaches them.
class ProcessRulesTest : public QObject {
    Q_OBJECT

    static sys::Program program(pid_t pid, pid_t parent, const QString& commandLine)
    {
        sys::Program made{.pid = pid, .parent = parent, .isInBackground = true, .isInSessionsGroup = true};
        for (const QString& word : commandLine.split(' '))
            made.arguments.push_back(word.toStdString());
        return made;
    }

    /// For how many seconds the job waits for a tree after its other work has ended. -1 is for good.
    static int secondsWaited(const std::function<std::vector<sys::Program>(int second)>& treeAt,
                             bool hadOtherWork = true)
    {
        sys::Leftovers leftovers;
        const sys::Leftovers::Time start;
        if (hadOtherWork)
            leftovers.observe({program(99, 1, "python main.py")}, start);
        for (int second = 0; second < 300; ++second) {
            leftovers.observe(treeAt(second), start + std::chrono::seconds(second));
            if (leftovers.work().empty())
                return second;
        }
        return -1;
    }

    static std::vector<sys::Program> randomTree(QRandomGenerator& random)
    {
        const QStringList commands{"bash run.sh", "python a.py", "python b.py", "tee log",    "sleep 1",
                                   "timeout 1",   "mpirun x",    "ffmpeg",      "tensorboard"};
        std::vector<sys::Program> tree;
        for (int index = 0, size = random.bounded(1, 12); index < size; ++index) {
            sys::Program next =
                program(index + 2, random.bounded(1, index + 2), commands[random.bounded(commands.size())]);
            next.handlesTerm = random.bounded(2) == 0;
            next.isFork = random.bounded(4) == 0;
            next.isInSessionsGroup = random.bounded(4) != 0;
            if (next.isPython()) {
                next.isRank = random.bounded(5) == 0;
                next.isLoaderWorker = random.bounded(5) == 0;
            }
            tree.push_back(next);
        }
        return tree;
    }

private slots:
    void anIdleLeftoverIsJudgedByItsCommand_data()
    {
        QTest::addColumn<int>("seconds");
        QTest::newRow("/env/bin/python3.12 /env/bin/tensorboard --logdir .") << 0;
        QTest::newRow("python -u -m http.server") << 0;
        QTest::newRow("mlflow ui") << 0;
        QTest::newRow("nvidia-smi -l 1") << 0;
        QTest::newRow("tail -f log") << 0;
        QTest::newRow("mlflow run .") << 30;
        QTest::newRow("python gauge.py") << 30;
        QTest::newRow("python pretrain.py --logger tensorboard") << -1;
        QTest::newRow("python main.py --seed 2") << -1;
    }
    void anIdleLeftoverIsJudgedByItsCommand()
    {
        QTEST(secondsWaited([](int) { return std::vector{program(2, 1, QTest::currentDataTag())}; }), "seconds");
    }

    void anUnknownProgramIsWaitedForWhenInDoubt()
    {
        const auto with = [](const std::function<void(sys::Program&, int)>& change) {
            return [change](int second) {
                sys::Program unknown = program(2, 1, "python x.py");
                change(unknown, second);
                return std::vector{unknown};
            };
        };
        QCOMPARE(secondsWaited(with([](sys::Program&, int) {}), false), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int second) { p.cpuSeconds = 0.06 * second; })), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int second) { p.writtenBytes = 50'000 * second; })), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int) { p.cpuSeconds = 100; })), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int) { p.state = 'T'; })), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int second) { p.cpuSeconds = 0.01 * second; })), 30);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int second) { p.writtenBytes = second; })), -1);
        QCOMPARE(secondsWaited(with([](sys::Program& p, int) { p.startTime = 1; })), -1);
    }

    void aDelayedStartIsNoMonitorLoop()
    {
        const auto sleeping = [](int length) {
            return [length](int second) {
                return std::vector{program(2, 1, "bash -c x"), program(100 + second / length, 2, "sleep 1")};
            };
        };
        QCOMPARE(secondsWaited(sleeping(1000)), -1);
        QCOMPARE(secondsWaited(sleeping(5)), 30);
    }

    void onlyTheRankThatSavesComesFirst()
    {
        std::vector tree{program(2, 1, "python torchrun"), program(3, 2, "python a.py"), program(4, 2, "python a.py")};
        tree[0].handlesTerm = tree[1].handlesTerm = true;
        tree[1].isRank = tree[2].isRank = true;
        const std::vector<sys::Turn> turns = sys::orderOfTermination(tree);
        QCOMPARE(turns[0].after, std::vector{3});
        QCOMPARE(turns[1].after, std::vector<pid_t>());
        QCOMPARE(turns[2].after, std::vector{3});
    }

    void everyProcessGetsItsTurn()
    {
        QRandomGenerator random(20);
        for (int round = 0; round < 2000; ++round) {
            const std::vector<sys::Program> tree = randomTree(random);
            std::vector<sys::Turn> waiting = sys::orderOfTermination(tree);
            QCOMPARE(waiting.size(), tree.size());
            for (size_t i = 0; i < tree.size(); ++i)
                QVERIFY(!tree[i].isLoaderWorker || !waiting[i].isFrozen || tree[i].isRank);
            while (!waiting.empty()) {
                const std::vector<sys::Turn> before = waiting;
                const auto isWaiting = [&before](pid_t pid) {
                    return std::ranges::count(before, pid, &sys::Turn::pid) > 0;
                };
                std::erase_if(waiting,
                              [&](const sys::Turn& turn) { return std::ranges::none_of(turn.after, isWaiting); });
                QVERIFY2(waiting.size() < before.size(), qPrintable(QString("a circle in round %1").arg(round)));
            }
        }
    }
};

TY_TEST(ProcessRulesTest);

} // namespace ty::test

#include "ProcessRulesTest.moc"
