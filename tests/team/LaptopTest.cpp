#include "tests/support/Team.h"

namespace ty::test {

/// What a job on a team server gets of the laptop that submits it.
class LaptopTest : public QObject {
    Q_OBJECT

    static Outcome typed(Team& team, const QString& line)
    {
        const QString login = QString("echo '%1' | trainctl login %2 --name bob --fingerprint %3 >&2; ")
                                  .arg(team.passwordOf("bob"), team.url(), team.fingerprint());
        return must(team.yard().execute(
            "bash", {"-c", "PATH=" + programPath({}) + ":$PATH; unset TRAINYARD_HOME; " + login + line}));
    }

private slots:
    void theProjectAndTheTrainingSettingsGoAndSecretsStay()
    {
        Team team;
        team.add("bob", "vision: researcher");
        team.add("ada", "vision: researcher");
        Yard& laptop = team.yard();
        laptop.write(".gitignore", ".env\ndata/\nout/\n");
        laptop.write(".env", "TOKEN=bobs-own-token\n");
        laptop.write("id_rsa", "bobs-own-key");
        laptop.write("out/ckpt.pt", "by hand\n");
        QVERIFY(QFile::resize(laptop.write("data/huge"), 50 * GiB));
        laptop.write(
            "src/train.sh",
            "git rev-parse HEAD; git diff --name-only; cat ../out/ckpt.pt; ls -A ..; rev ../.env; echo a >../made.env\n"
            "echo $SEED-$HF_TOKEN-$EDITOR-$OWN; echo new > ../out/ckpt.pt\n");
        const QString commit = withGit(laptop, "git init -q; git add .; git commit -qm a; echo >> src/train.sh; "
                                               "git rev-parse HEAD");
        shell(laptop, "chmod 700 ."); // As on another computer, the job cannot reach the project.
        const Outcome run =
            typed(team, "cd src; SEED=7 HF_TOKEN=hf_mine EDITOR=vi OWN=1 trainctl run -f -e OWN -- sh train.sh");
        QCOMPARE(QString(run.output),
                 commit + "\nsrc/train.sh\nby hand\n.env\n.git\n.gitignore\nout\nsrc\nnekot-nwo-sbob=NEKOT\n7---1\n");
        VERIFY_CONTAINS(run.errors, "are not sent: “data”, “id_rsa”");

        const Job job = must(team["ada"].jobs({}).wait()).items.first();
        QCOMPARE(shell(laptop, "cd " + job.workFolder + "; find . -type f | sort; cat out/*"),
                 "./made.env\n./out/ckpt.pt\nnew");
        const auto read = [&](const QString& path) {
            return team.call("ada", {"GET", "/jobs/" + job.id + "/files/content", {{"path", path}}});
        };
        QCOMPARE(must(read("code/.gitignore")), ".env\ndata/\nout/\n");
        QVERIFY(!read("code/.env"));
        QVERIFY(!read("code/./made.env"));
        QCOMPARE(shell(laptop, "grep -rl bobs-own " + team.data() + " || true"), "");

        // A colleague's copy of the job does not get the variables, nor the secret files of its snapshot.
        const Job copy = must(team["ada"].create(overlay(job.spec, {.name = "copy"}), {}, "key").wait());
        VERIFY_CONTAINS(laptop.completedLog(copy.id), "\n---1\n");
        QVERIFY(!laptop.log(copy.id).contains("nekot"));
    }

    void jobsRunInTheFolderThatAnAdminHasChosen()
    {
        Team team;
        team.add("bob", "vision: researcher");
        const QString disk = team.root() + "/big";
        shell(team.yard(), "mkdir -m 755 " + disk + "; chown --reference " + team.data() + ' ' + disk);
        must(team.yard().api().chooseJobsFolder({disk}).wait());
        team.yard().write("a", "code\n");
        QCOMPARE(QString(typed(team, "trainctl run -f -- sh -c 'cat a; cp a b; pwd'").output).section('/', 0, -3),
                 "code\n" + disk + "/jobs");
        QCOMPARE(typed(team, "trainctl files sh code/b --cat").output, "code\n");
        typed(team, "trainctl delete --purge sh");
        WAIT_UNTIL(QDir(disk + "/jobs").isEmpty() && QDir(disk + "/snapshots").isEmpty());
    }
};

TY_TEST(LaptopTest);

} // namespace ty::test

#include "LaptopTest.moc"

#include <QDir>
