#include "app/runner/transfer/Leases.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

namespace ty::test {

class LeaseTest : public QObject {
    Q_OBJECT

private slots:
    void aTaskOnAnotherNodeHoldsItsLeaseUntilItHasEnded()
    {
        const QTemporaryDir root;
        const auto launchOn = [&root](const std::string& node) {
            return run::Launch{.id = node, .cacheFolder = root.filePath("cache").toStdString(), .node = node};
        };
        const auto write = [](const std::string& path, const auto& value) {
            writeFile(QString::fromStdString(path), QByteArray::fromStdString(run::serialize(value)));
        };
        const auto isHeld = [&] { return runner::Leases(launchOn("here")).isHeldByOthers("data"); };
        const run::RunFolder first{root.filePath("attempts/1/worker-0").toStdString()};
        write(first.claim(), run::Claim{.node = "there"});
        runner::Leases(launchOn("there")).take("data", first);
        QVERIFY(isHeld());

        write(first.inAttempt(2).claim(), run::Claim{.node = "there"});
        write(first.result(), run::TaskResult{.restarts = true});
        QVERIFY(isHeld());
        write(first.inAttempt(2).result(), run::TaskResult{});
        QVERIFY(!isHeld());
    }
};

TY_TEST(LeaseTest);

} // namespace ty::test

#include "LeaseTest.moc"
