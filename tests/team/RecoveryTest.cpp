#include "app/common/system/Process.h"
#include "tests/support/Team.h"

namespace ty::test {

/// What an admin does when a team's data or a member's account is lost.
class RecoveryTest : public QObject {
    Q_OBJECT

    static QString backUp(Team& team)
    {
        const QString copy = team.root() + "/open/copy";
        shell(team.yard(), "mkdir -m 777 " + QFileInfo(copy).path());
        must(team.yard().trainctl({"server", "backup", copy}));
        return copy;
    }

    static Outcome restore(Team& team, const QString& arguments)
    {
        QFile::copy(QCoreApplication::applicationDirPath() + "/trainctl", team.root() + "/bin/trainctl");
        return team.runAs(
            "trainyard",
            QString("%1/bin/trainctl server restore --config %1/server.yaml %2").arg(team.root(), arguments));
    }

    /// The owner, mode, time and content of everything in the jobs' folders and the snapshots.
    static QString filesOf(Team& team)
    {
        return shell(team.yard(),
                     "cd " + team.data()
                         + "; find jobs/* snapshots/* ! -type l -printf '%p %u %m %n %T@\\n' | sort; find jobs "
                           "snapshots -type l -printf '%p %l\\n' -o -type f -exec cksum {} + | sort");
    }

private slots:
    void aBackupHasEveryMembersFilesAndBringsThemBackAsTheirs()
    {
        Team team;
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        must(team.call("ada", {"POST", "/credentials", {}, "{name: hub, project: vision, secret: adas-own-secret}"}));
        const Job job =
            team.yard().waitForEnd(team.submit("ada", "echo ${#KEY}; false", "env: {KEY: {credential: hub}}").id);
        team.run("bob",
                 "cd $TRAINYARD_OUTPUT_DIR; seq 99999 >model; chmod 600 model; ln model twin; ln -s /etc/shadow link");
        const QString before = filesOf(team);
        const QString copy = backUp(team);
        QCOMPARE(QDir(copy).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).join(' '),
                 "backup.json jobs members snapshots trainyard.db");
        VERIFY_CONTAINS(team.runAs("ada", "ls " + copy + "/jobs").errors, "Permission denied");
        VERIFY_CONTAINS(restore(team, copy).errors, "already running");

        team.change("bob", "disabled: true");
        team.yard().killServer();
        QCOMPARE(restore(team, copy).errors, "");
        QCOMPARE(filesOf(team), before);
        team.start();
        QVERIFY(!team["bob"].serverInfo().wait());
        QVERIFY(!Api(team.with({})).signIn({"bob", team.passwordOf("bob")}).wait());
        must(team["ada"].activate(job.id).wait());
        QCOMPARE(team.yard().waitForEnd(job.id).current().number, 2);
        QCOMPARE(team.yard().log(job.id), "15\n");

        team.yard().killServer();
        shell(team.yard(), QString("mv %1/secret.key %2/open; rm -r %1/*").arg(team.data(), team.root()));
        VERIFY_CONTAINS(restore(team, copy + " --key " + team.root() + "/open/secret.key").output,
                        "enables them: ada, bob.");
        QCOMPARE(filesOf(team), before);
        team.start();
        QVERIFY(!Api(team.with({})).signIn({"bob", team.passwordOf("bob")}).wait());
        team.change("ada", "disabled: false");
        must(Api(team.with({})).signIn({"ada", team.passwordOf("ada")}).wait());
    }

    void aFileThatCannotBeReadIsNamedAndTheRestIsBackedUp()
    {
        Team team;
        team.add("ada", "vision: researcher");
        const Job job = team.submit("ada", "cd $TRAINYARD_OUTPUT_DIR; echo a >closed; chmod 0 closed; echo b >open");
        team.yard().waitFor(job.id, JobStatus::Completed);
        shell(team.yard(), "mkdir -m 777 " + team.root() + "/open");
        VERIFY_CONTAINS(team.yard().trainctl({"server", "backup", team.root() + "/open/copy"}).errors,
                        "/output/closed (Permission denied)");
        QCOMPARE(readFile(team.root() + "/open/copy/jobs/" + job.id + "/output/open"), "b\n");
    }

    void anAdminEndsTheJobOfARemovedAccount()
    {
        Team team(Yard::twoGpus);
        team.add("ada", "vision: researcher");
        team.add("bob", "vision: researcher");
        const Job job = team.submit("ada", "trap '' TERM; echo $$; while :; do sleep 0.1; done",
                                    "compute: {gpus: 2}\nstopGrace: 1s\nmaxRestarts: 3");
        team.yard().waitForLog(job.id, "\n");
        const sys::ProcessId shellOfJob = sys::ProcessId::of(team.yard().log(job.id).trimmed().toInt()).value();
        const Job next = team.submit("bob", "true", "compute: {gpus: 2}");

        team.yard().killServer();
        shell(team.yard(), "rest=$(grep -v ^ada: /etc/passwd); echo \"$rest\" >" + team.root() + "/etc/passwd");
        team.start();
        must(team.yard().api().stop(job.id).wait());
        QCOMPARE(team.yard().waitFor(job.id, JobStatus::Stopped).attempts.size(), 1);
        QVERIFY(!shellOfJob.isAlive());
        team.yard().waitFor(next.id, JobStatus::Completed);
        VERIFY_CONTAINS(
            team.runAs("trainyard", team.root() + "/bin/trainyard-helper --end " + team.homeOf("bob") + " kill").errors,
            "not the folder of one of this server's jobs");
    }
};

TY_TEST(RecoveryTest);

} // namespace ty::test

#include "RecoveryTest.moc"

#include <QDir>
#include <QFileInfo>
