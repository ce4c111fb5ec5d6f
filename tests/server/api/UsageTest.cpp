#include "tests/support/Service.h"
#include "tests/support/Yard.h"

#include <QDir>

namespace ty::test {

class UsageTest : public QObject {
    Q_OBJECT

private slots:
    void hoursAndCostCoverEveryAttemptAndOutliveTheJob()
    {
        Yard yard(Yard::twoGpus);
        yard.add("projects", "name: =cmd");
        const Job job = yard.run(
            "sleep 0.2; false",
            "project: =cmd\nmaxRestarts: 1\ndeployment: collective\ncompute: {cpus: 0.25, gpus: 1, pricePerHour: 0.3}");
        must(yard.api().remove(job.id).wait());
        const Time begin = job.attempts.first().startedAt.value();
        const double hours = static_cast<double>((job.current().endedAt.value() - begin).count()) / 3'600'000;
        const Usage usage = must(yard.api().usage({}).wait());
        QCOMPARE(usage.total.jobs, 1);
        QCOMPARE(must(yard.api().usage({.project = "=CMD"}).wait()).total.jobs, 1);
        QCOMPARE(usage.total.gpuHours, 2 * hours);
        QCOMPARE(usage.total.cpuHours, hours / 2);
        QCOMPARE(usage.total.cost, 0.01);
        QCOMPARE(
            must(yard.api().usage({.from = begin + Duration(10), .to = begin + Duration(46)}).wait()).total.gpuHours,
            2e-5);
        VERIFY_CONTAINS(yard.trainctl({"usage", "--csv", "--by=project"}).output, "cost\n'=cmd,,1,");

        yard.waitFor(yard.start(Yard::gate()).id, JobStatus::Running);
        QCOMPARE(must(yard.api().usage({}).wait()).items.size(), 2);
        QCOMPARE(must(yard.api().usage({UsageGrouping::Member}).wait()).items.value(0).jobs, 2);
        QCOMPARE(must(yard.api().usage({.project = "default"}).wait()).total.gpuHours, 0);
        QCOMPARE(must(yard.api().usage({.cluster = "Local"}).wait()).total.jobs, 2);
        yard.add("clusters", "{name: far, engine: slurm, ssh: 127.0.0.1}");
        QCOMPARE(must(yard.api().usage({.cluster = "far"}).wait()).total.jobs, 0);
        VERIFY_CONTAINS(yard.say({"usage", "--cluster", "near"}), "There is no cluster named “near”.");
    }

    void aCleanUpRemovesWhatItsPreviewShowedAndNothingInUse()
    {
        Yard yard;
        const FileServer web(yard);
        for (const char* name : {"old", "busy"})
            writeFile(web.path(name), QByteArray(4096, 'x'));
        const auto data = [&web](const QString& name) {
            return "data: {name: " + name + ", url: '" + web.url(name) + "'}";
        };
        const Job good = yard.run("cat $TRAINYARD_DATA_OLD/* | wc -c", "name: good\n" + data("old"));
        const Job bad = yard.run("head -c 3000000 /dev/zero > $TRAINYARD_OUTPUT_DIR/big; false", "name: bad");
        const Job busy = yard.waitFor(yard.start(Yard::gate(), data("busy")).id, JobStatus::Running);
        const DiskUse disk = must(yard.api().disk().wait());
        QCOMPARE(disk.jobs.value(0).name, "bad");
        QCOMPARE(disk.cache.size(), 2);
        VERIFY_CONTAINS(yard.trainctl({"disk"}).output.simplified(), "default " + bad.owner + " bad");

        VERIFY_CONTAINS(yard.trainctl({"disk", "clean", "--status=failed", "--cache", "--older-than=1d"}).errors,
                        "removes 0 jobs");
        VERIFY_CONTAINS(yard.trainctl({"disk", "clean", "--status=failed", "--cache"}).errors, "1 job and 1 download");
        QCOMPARE(yard.jobs().size(), 3);
        QCOMPARE(yard.trainctl({"disk", "clean", "--status=failed", "--cache", "--yes"}).output,
                 "Removed 1 job and 1 download.\n");
        WAIT_UNTIL(!QDir(bad.outputFolder).exists());

        const DiskUse left = must(yard.api().disk().wait());
        QCOMPARE(left.cache.value(0).name, "busy");
        const CleanUp refused = must(yard.api().cleanUp({{busy.id}, {left.cache.value(0).id, "../jobs", ".."}}).wait());
        QCOMPARE(refused.refusals.size(), 4);
        QCOMPARE(yard.completedLog(must(yard.api().rerun(good.id, true).wait()).id), "4096\n");
    }
};

TY_TEST(UsageTest);

} // namespace ty::test

#include "UsageTest.moc"
