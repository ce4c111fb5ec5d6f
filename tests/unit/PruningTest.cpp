#include "app/runner/format/Checkpoints.h"
#include "tests/support/Testing.h"

namespace ty::test {

class PruningTest : public QObject {
    Q_OBJECT

private slots:
    void onlyCheckpointsCount_data()
    {
        QTest::addColumn<QString>("removed");
        QTest::newRow("c3.pt c2.pt c1.pt") << "c2.pt c1.pt";
        QTest::newRow("new old") << "old";
        QTest::newRow("c2.pt.tmp c1.pt") << "";
        QTest::newRow("rank0.log last.pt") << "";
        QTest::newRow("e2.h5 e1.h5 best.h5 config.json") << "e1.h5";
        QTest::newRow("checkpoint c-2.index c-2.data-0-of-1 c-1.index c-1.data-0-of-1") << "c-1.index c-1.data-0-of-1";
    }
    void onlyCheckpointsCount()
    {
        QFETCH(QString, removed);
        std::vector<run::CheckpointEntry> newestFirst;
        for (const QString& name : QString(QTest::currentDataTag()).split(' '))
            newestFirst.push_back({name.toStdString()});
        QStringList names;
        for (const std::string& name : run::surplusOf(newestFirst, 1, 0))
            names << QString::fromStdString(name);
        QCOMPARE(names.join(' '), removed);
    }
};

TY_TEST(PruningTest);

} // namespace ty::test

#include "PruningTest.moc"
