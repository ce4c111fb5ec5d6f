#include "tests/clusters/Hpc.h"
#include "tests/support/Team.h"

#include "tests/support/Conda.h"
#include <sched.h>
#include <sys/mount.h>

namespace ty::test {

/// A class of its own, since the team's accounts hide the cluster's from its process.
class TeamClusterTest : public QObject {
    Q_OBJECT

private slots:
    void eachMemberBuildsAnEnvironmentAsThemselves()
    {
        QCOMPARE(::unshare(CLONE_NEWNS) | ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
        Team team;
        const QString packages = readFile(sourcePath("tests/support/scripts/make_packages.py"));
        for (const QString name : {"ada", "bob"}) {
            team.add(name, "vision: researcher");
            const QString home = team.homeOf(name);
            must(team.runAs(name,
                            "cd " + home + "; echo beta >requirements.txt; python3 - <<'END'\n" + packages + "END"));
            const QString keys =
                "workdir: " + home
                + "\nenvironment: requirements.txt\nenv: {UV_OFFLINE: 1, PIP_FIND_LINKS: ~/wheels, PATH: '"
                + condaPrefix("installers") + "/bin:/usr/bin:/bin'}";
            VERIFY_CONTAINS(team.run(name, "beta; stat -c %U $VIRTUAL_ENV", keys), "beta ran\n" + name);
        }
    }

    void onATeamServerAJobIsItsMembersOwn()
    {
        QCOMPARE(::unshare(CLONE_NEWNS) | ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
        Team team;
        team.yard().add("clusters", "{name: hpc, ssh: hpc, pollInterval: 1s}");
        for (const auto& [name, account] :
             {std::pair<QString, QByteArray>("ada", "member"), {"bob", "colleague"}, {"cyd", "member"}}) {
            const QString ssh = team.homeOf(name) + "/.ssh";
            writeFile(ssh + "/config", "Host hpc\n  HostName login\n  User " + account + '\n');
            writeFile(ssh + "/id_ed25519", readFile(Hpc::path("user_key")));
            writeFile(ssh + "/known_hosts", Hpc::knownHost());
            shell(team.yard(), QString("chmod -R go= %1; chown -R %2 %1").arg(ssh, name));
            team.add(name, "vision: researcher");
            QCOMPARE(team.run(name, "id -un", "cluster: hpc"), account);
        }

        const Job adas =
            team.submit("ada", "echo result >$TRAINYARD_OUTPUT_DIR/a; echo waiting; sleep 600", "cluster: hpc");
        team.yard().waitForLog(adas.id, "waiting");
        QCOMPARE(must(team["bob"].files(adas.id, "output").wait()).items.size(), 1);
        QCOMPARE(keyOf(team["bob"].stop(adas.id).wait().error().code), "forbidden");
        QCOMPARE(must(team["bob"].clusterStatus("hpc").wait()).account, "colleague");
        must(team["ada"].stop(adas.id).wait());
        team.yard().waitFor(adas.id, JobStatus::Stopped);

        const Job held = team.submit("bob", "true", "cluster: hpc\nslurm: {options: [--begin=now+1hour]}");
        WAIT_UNTIL(!team.yard().job(held.id).current().schedulerId.isEmpty());
        team.change("bob", "roles: {vision: viewer}");
        QVERIFY(!team.yard().waitFor(held.id, JobStatus::Stopped).current().startedAt);
        team.change("bob", "roles: {vision: researcher}");

        // cyd shares ada's account on the cluster.
        const QString later = "cluster: hpc\nslurm: {options: [--begin=now+1hour]}";
        const Job first = team.submit("ada", "true", later);
        WAIT_UNTIL(!team.yard().job(first.id).current().schedulerId.isEmpty());
        const Job second = team.submit("cyd", "true", later);
        WAIT_UNTIL(!team.yard().job(second.id).current().schedulerId.isEmpty());
        const QString firstId = team.yard().job(first.id).current().schedulerId;
        for (const auto& [job, step] : {std::pair(firstId, "bottom"), {second.id, "top"}}) {
            const Result<QByteArray> moved =
                team.call("cyd", {"POST", "/queue/move", {{"cluster", "hpc"}, {"job", job}, {"to", step}}});
            QVERIFY(!moved);
            VERIFY_CONTAINS(moved.error().message, "only an admin can move or pass");
        }
        must(team["ada"].stop(first.id).wait());

        const QString id = team.runAs("ada", "ssh hpc sbatch --job-name=own --wrap=\\'echo private\\' 2>/dev/null")
                               .output.trimmed()
                               .split(' ')
                               .last();
        QList<Job> found;
        WAIT_UNTIL(
            !(found = must(team["bob"].jobs({.name = "own-" + id, .status = "completed"}).wait()).items).isEmpty());
        QCOMPARE(must(team[found.first().owner].logLines({found.first().id}, 1, 1).wait()).lines.value(0).text,
                 "private");
        QCOMPARE(keyOf(team["bob"].logLines({found.first().id}, 1, 1).wait().error().code), "forbidden");
        QCOMPARE(found.first().lastOutput, "");
        must(team["cyd"].stop(second.id).wait());
        team.yard().waitFor(second.id, JobStatus::Stopped);
        QCOMPARE(must(team["bob"].jobs({.name = "own-" + id + "-2"}).wait()).items.size(), 0);
    }
};

TY_TEST(TeamClusterTest);

} // namespace ty::test

#include "TeamClusterTest.moc"
