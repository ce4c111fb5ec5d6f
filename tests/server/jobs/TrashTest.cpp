#include "tests/support/Yard.h"

#include <QDir>

namespace ty::test {

class TrashTest : public QObject {
    Q_OBJECT

    static QList<Job> trash(Yard& yard) { return must(yard.api().allJobs({.deleted = true}).wait()); }

private slots:
    void aDeletedJobComesBackWithItsFilesEventsAndCode()
    {
        Yard yard;
        yard.write("run.sh", "echo weights | tee $TRAINYARD_OUTPUT_DIR/model");
        const Job job = yard.run("sh run.sh", "name: a\ncode: " + yard.path());
        const Job twin = yard.waitForEnd(must(yard.api().rerun(job.id, true).wait()).id);
        VERIFY_CONTAINS(yard.say({"delete", "a"}), "trainctl restore");
        must(yard.api().purge(twin.id).wait()); // The snapshot now belongs to the trash alone.
        WAIT_UNTIL(!QFileInfo::exists(twin.outputFolder));
        QCOMPARE(yard.jobs().size(), 0);
        VERIFY_CONTAINS(yard.say({"logs", job.id}), "is in the trash");
        VERIFY_CONTAINS(yard.say({"logs", "a"}), "except in the trash");
        VERIFY_CONTAINS(yard.say({"list", "--deleted"}), job.id + " a default");
        const Job deleted = trash(yard).value(0);
        QCOMPARE(deleted.purgeAt.value() - deleted.deletedAt.value(), std::chrono::days(7));

        yard.killServer();
        QCOMPARE(yard.say({"restore", "a"}), "a: restored");
        QCOMPARE(yard.job(job.id).status(), JobStatus::Completed);
        QCOMPARE(must(yard.file(job.id, "output/model")), "weights\n");
        VERIFY_CONTAINS(yard.say({"events", "a"}), "Restored from the trash by");
        QCOMPARE(yard.completedLog(must(yard.api().rerun(job.id, true).wait()).id), "weights\n");
        VERIFY_CONTAINS(refusalOf(yard.api().restore(job.id).wait()), "not in the trash");
        VERIFY_CONTAINS(yard.say({"audit"}), "job.restore");
    }

    void theNameIsFreeAndRestoreTakesAnotherIfNeedBe()
    {
        Yard yard;
        const Job old = yard.run("true", "name: a");
        must(yard.trainctl({"delete", "a"}));
        const Job newer = yard.run("true", "name: a");
        VERIFY_CONTAINS(yard.say({"delete", "--purge", "a"}), "Give the id");
        const Outcome restored = must(yard.trainctl({"restore", "a"}));
        QCOMPARE(restored.output, "a-2: restored\n");
        VERIFY_CONTAINS(restored.errors, "Another job has taken the name “a”");
        QCOMPARE(yard.job(old.id).spec.name + ' ' + yard.job(newer.id).spec.name, "a-2 a");
    }

    void aSweepComesBackAsOneAndItsWaitingJobsDoNotStart()
    {
        Yard yard;
        must(yard.api().setQueuePaused({}, true).wait());
        const Job old = yard.start("echo", "name: s\nsweep: {x: [1, 2]}");
        must(yard.trainctl({"delete", "s"}));
        yard.start("echo", "name: s\nsweep: {y: [1, 2]}");
        must(yard.trainctl({"restore", "s"}));
        const QList<Job> back = must(yard.api().allJobs({.group = "s-2"}).wait());
        QCOMPARE(std::ranges::count(back, old.group, &Job::group), 2);
        QCOMPARE(std::ranges::count(back, JobStatus::Stopped, &Job::status), 2);
        QCOMPARE(must(yard.api().queue().wait()).items.size(), 2);
    }

    void purgeRemovesAJobAtOnceFromTheListOrTheTrash()
    {
        Yard yard;
        yard.add("projects", "name: vision");
        yard.write("run.sh", "true");
        for (const QString name : {"a", "b"})
            yard.run("sh run.sh", "project: vision\nname: " + name + "\ncode: " + yard.path());
        must(yard.trainctl({"delete", "--purge", "a"}));
        must(yard.trainctl({"delete", "b"}));
        VERIFY_CONTAINS(yard.say({"project", "delete", "vision"}), "It has jobs in the trash");
        VERIFY_CONTAINS(yard.say({"delete", "--purge", "--dry-run", trash(yard).value(0).id}), "b: would remove");
        must(yard.trainctl({"delete", "--purge", "b"}));
        QCOMPARE(trash(yard).size(), 0);
        WAIT_UNTIL(QDir(yard.locator().data.jobs()).isEmpty());
        must(yard.trainctl({"project", "delete", "vision"}));
    }

    void aJobExpiresUnlessAnUnfinishedOneUsesItsFiles()
    {
        Yard yard;
        const Job used = yard.run("echo weights >$TRAINYARD_OUTPUT_DIR/model");
        const Job unused = yard.run("true");
        must(yard.api().setQueuePaused({}, true).wait());
        const Job reader = yard.start("cat " + used.outputFolder + "/model");
        must(yard.api().stop(reader.id).wait());
        must(yard.api().remove(used.id).wait());
        must(yard.api().activate(reader.id).wait());
        yard.killServer();
        shell(yard, "python3 -c \"import sqlite3; c = sqlite3.connect('" + yard.locator().data.database()
                        + "'); c.execute('UPDATE jobs SET purge_at = 1 WHERE purge_at'); c.commit()\"");

        qputenv("TRAINYARD_TRASH_TIME", "0.2s");
        must(yard.api().remove(unused.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(unused.outputFolder));
        VERIFY_CONTAINS(yard.say({"audit"}), "job.expire");
        QCOMPARE(trash(yard).size(), 1);
        must(yard.api().setQueuePaused({}, false).wait());
        QCOMPARE(yard.completedLog(reader.id), "weights\n");
        WAIT_UNTIL(trash(yard).isEmpty() && !QFileInfo::exists(used.outputFolder));
    }

    void aJobIsKeptForAWaitingOneThatReachesItByTildeUnlessBothGo()
    {
        Yard yard;
        const Job producer = yard.run("true");
        must(yard.api().setQueuePaused({}, true).wait());
        const Job reader = yard.start("ls ~/" + QDir(yard.home()).relativeFilePath(producer.outputFolder));
        VERIFY_CONTAINS(refusalOf(yard.api().purge(producer.id).wait()), "has not ended, and uses files of this one");
        must(yard.trainctl({"delete", producer.id, reader.id}));
        QCOMPARE(trash(yard).size(), 2);
    }

    void aCleanUpKnowsTheTrash()
    {
        Yard yard;
        const Job deleted = yard.run("head -c 3000000 /dev/zero >$TRAINYARD_OUTPUT_DIR/big; false");
        must(yard.api().remove(deleted.id).wait());
        QVERIFY(must(yard.api().disk().wait()).trashBytes() >= 3'000'000);
        VERIFY_CONTAINS(yard.say({"disk", "clean", "--status=failed"}), "removes 0 jobs");
        QCOMPARE(yard.say({"disk", "clean", "--trash", "--yes"}), "Removed 1 job.");
        WAIT_UNTIL(!QFileInfo::exists(deleted.outputFolder));
    }

    void aCleanUpNeverTakesTheOnlyCopyOfAFailedExport()
    {
        Yard yard;
        const auto exporting = [&yard](const QString& name, const QString& command) {
            const QString target = yard.home() + "/exports/" + name;
            QDir().mkpath(target);
            return yard.run("echo weights >$TRAINYARD_OUTPUT_DIR/model; target=" + target + "; " + command,
                            "name: " + name + "\noutputs: [{name: output, to: {path: " + target + "}}]");
        };
        const QString spoil = "rmdir $target; touch $target";
        const Job finished = exporting("finished", spoil);
        const Job crashed = exporting("crashed", spoil + "; exit 3");
        exporting("exported", "exit 3");
        QCOMPARE(finished.current().reason.code, ReasonCode::ExportFailed);
        QCOMPARE(crashed.current().reason.code, ReasonCode::ExitCode);

        const Outcome cleaned = must(yard.trainctl({"disk", "clean", "--status=failed", "--yes"}));
        QCOMPARE(cleaned.output, "Removed 1 job.\n");
        VERIFY_CONTAINS(cleaned.errors, "Kept, because the export failed");
        must(yard.api().remove(crashed.id).wait());
        QCOMPARE(must(yard.api().cleanUp({{finished.id, crashed.id}}).wait()).refusals.size(), 2);
        QCOMPARE(readFile(finished.outputFolder + "/model") + readFile(crashed.outputFolder + "/model"),
                 "weights\nweights\n");
    }
};

TY_TEST(TrashTest);

} // namespace ty::test

#include "TrashTest.moc"
