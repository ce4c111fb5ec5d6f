#include "models/domain/job/Sweep.h"
#include "models/domain/launch/CallerShell.h"
#include "models/domain/launch/CommandLine.h"
#include "tests/support/Yard.h"

#include <QRandomGenerator>

namespace ty::test {

/// A job sees what the shell saw that submitted it.
class ShellTest : public QObject {
    Q_OBJECT

    static Outcome typed(const Yard& yard, const QString& line)
    {
        return yard.execute("bash", {"-c", "PATH=" + programPath({}) + ":$PATH; " + line});
    }

    static QString logOf(Yard& yard, const QString& line)
    {
        return QString::fromUtf8(yard.completedLog(must(typed(yard, line)).output.trimmed())).trimmed();
    }

    static QStringList logsOfSweep(Yard& yard, const QString& jobFile)
    {
        QStringList logs;
        for (const QByteArray& id : must(yard.trainctl({"submit", "-"}, jobFile.toUtf8())).output.trimmed().split('\n'))
            logs << yard.completedLog(id).trimmed();
        logs.sort();
        return logs;
    }

private slots:
    void runAndSubmitPassTheVariablesTheEnvironmentAndTheUmask()
    {
        Yard yard;
        yard.write("show.sh", "echo $SEED $WANDB_MODE $OWN [$SSH_TTY$DISPLAY] $(umask) $(command -v python)");
        yard.write("job.yaml", "{name: a, startupFile: show.sh, env: {OWN: job}}");
        shell(yard, "python3 -m venv --without-pip ~/env");
        const QString inShell = ". ~/env/bin/activate; umask 027; export SEED=7 WANDB_MODE=offline OWN=shell "
                                "SSH_TTY=/dev/pts/9 DISPLAY=:9; ";
        const QString expected = "7 offline job [] 0027 ";
        QCOMPARE(logOf(yard, inShell + "trainctl submit job.yaml"), expected + yard.home() + "/env/bin/python");
        QCOMPARE(yard.jobs().first().spec.environment->path, yard.home() + "/env");
        QCOMPARE(logOf(yard, inShell + "trainctl run -e OWN=job -- bash show.sh"),
                 expected + yard.home() + "/env/bin/python");
        QVERIFY(!logOf(yard, inShell + "trainctl run -e OWN=job --environment host -- bash show.sh").contains("/env/"));
    }

    void theVariablesAreSealedAndShownNowhereButALaterAttemptHasThem()
    {
        Yard yard;
        const QString inShell = "export NOTE=plain-sight-4711 HF_TOKEN=hf_0123456789abcdef; ";
        yard.write("check.sh", "[ ${#NOTE} = 16 ] && echo $HF_TOKEN; false");
        const QString id = must(typed(yard, inShell + "trainctl run --name a -- bash check.sh")).output.trimmed();
        yard.waitFor(id, JobStatus::Failed);
        yard.killServer();
        must(yard.api().activate(id).wait());
        QCOMPARE(yard.log(yard.waitFor(id, JobStatus::Failed).id), "********\n");
        const QString again = must(yard.trainctl({"rerun", "a"})).output.trimmed();
        QCOMPARE(yard.log(yard.waitFor(again, JobStatus::Failed).id), "********\n");

        const Job copy = must(yard.api().create(overlay(yard.job(id).spec, {.name = "copy"}), {}, "key").wait());
        QCOMPARE(yard.log(yard.waitFor(copy.id, JobStatus::Failed).id), "********\n");

        const Outcome shown = must(typed(yard, inShell + "trainctl show " + id + " --json; trainctl export " + id
                                                   + "; trainctl run --dry-run --json -- true; trainctl audit"));
        VERIFY_CONTAINS(shown.output, "check.sh");
        QVERIFY(!shown.output.contains("4711"));
        QCOMPARE(shell(yard, "grep -rl -e sight-4711 -e hf_0123 ~/data || true"), "");
    }

    void onlyTrainingSettingsGoToAnotherMachine()
    {
        const QStringList settings{"SEED=7",
                                   "WANDB_MODE=offline",
                                   "NCCL_DEBUG=INFO",
                                   "TOKENIZERS_PARALLELISM=false",
                                   "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True",
                                   "OMP_NUM_THREADS=4"};
        const QStringList others{"PATH=/usr/bin",
                                 "WANDB_API_KEY=abc",
                                 "HF_TOKEN=hf_abc",
                                 "HF_HOME=cache",
                                 "WANDB_DIR=~/w",
                                 "MLFLOW_TRACKING_URI=x",
                                 "NCCL_SOCKET_IFNAME=a",
                                 "AWS_SECRET_ACCESS_KEY=a",
                                 "MLFLOW_TRACKING_PASSWORD=a",
                                 "XLA_FLAGS=--dump=/a",
                                 "EDITOR=vim"};
        QCOMPARE(portablePart({others + settings, 077}), CallerShell{settings});
    }

    void visibleDevicesAskForAsManyGpus()
    {
        Yard yard(Yard::twoGpus);
        const QString show = " -- printenv CUDA_VISIBLE_DEVICES";
        const Outcome asked = typed(yard, "CUDA_VISIBLE_DEVICES=0,1 trainctl run" + show);
        VERIFY_CONTAINS(asked.errors, "the job asks for 2 GPUs");
        QCOMPARE(yard.completedLog(asked.output.trimmed()), "0,1\n");
        QCOMPARE(logOf(yard, "CUDA_VISIBLE_DEVICES=0,1 trainctl run --gpus 0" + show), "");
        QCOMPARE(logOf(yard, "echo '{name: a, command: printenv CUDA_VISIBLE_DEVICES}' | "
                             "CUDA_VISIBLE_DEVICES=1,0 trainctl submit -"),
                 "0,1");
        VERIFY_CONTAINS(typed(yard, "CUDA_VISIBLE_DEVICES=-1 trainctl run" + show).errors, "It asked for no GPU");
    }

    void aTildeIsTheHome()
    {
        Yard yard;
        const Job job = yard.run("echo $A $B", "env: {A: ~/a:~/b, B: a~/b}\nparameters: {out: ~/x, all: [~/y, '~z']}");
        QCOMPARE(QString(yard.log(job.id)), QString("%1/a:%1/b a~/b --out=%1/x --all %1/y ~z\n").arg(yard.home()));
    }

    void placeholdersWorkInACommand()
    {
        Yard yard;
        yard.write("my set's/a", "data\n");
        const QString data = "data: [{name: set, path: " + quoted(yard.path("my set's")) + "}]";
        const Job job = yard.run("cat {data.set}/a > {output}/o; echo \"{checkpoints}\" ${output}", data);
        QCOMPARE(QString(yard.log(job.id)), job.checkpointFolder + '\n');
        QCOMPARE(readFile(job.outputFolder + "/o"), "data\n");
        QCOMPARE(yard.completedLog(yard.submit("name: b\ncommand: [cat, '{data.set}/a']\n" + data).id), "data\n");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit(yard.jobFileOf("cat {data.sat}", data))),
                        "command: The job has no data source named “sat”");
    }

    void anyFolderStaysTextInAShellCommand()
    {
        Yard yard;
        QRandomGenerator random(3);
        const QString alphabet = "a '\"$`\\;*#(\n!";
        QString script;
        QString expected;
        for (int round = 0; round < 100; ++round) {
            QString folder = "/";
            for (int i = random.bounded(8); i > 0; --i)
                folder += alphabet[random.bounded(alphabet.size())];
            const JobSpec spec{
                .command = {"# it's\nprintf '[%s]' {output} \"a'{output}\" 'a\"{output}' \\'{output}\n"}};
            script += invocationOf(spec, {.output = folder}).script;
            expected += QString("[%1][a'%1][a\"%1]['%1]").arg(folder);
        }
        QCOMPARE(QString(must(yard.execute("bash", {"-c", script})).output), expected);
    }

    void aSwitchIsSweptOnAndOff()
    {
        Yard yard;
        yard.write("train.py", "from options import parser\nprint(*vars(parser.parse_args()).values())\n");
        yard.write("options.py",
                   "import argparse\nparser = argparse.ArgumentParser()\n"
                   "# parser.add_argument('--text', action='store_true')\n"
                   "parser.add_argument(\n  '-a', \"--amp\", help='mixed (or not :)', action='store_true')\n"
                   "parser.add_argument('--text')\n"
                   "parser.add_argument('--' + 'made', action='store_true')\n");
        const QString job = "startupFile: train.py\ncompute: {cpus: 0.01}\n";
        QCOMPARE(logsOfSweep(yard, job + "name: a\nsweep: {amp: [true, false]}\nparameters: {text: false}"),
                 (QStringList{"False false False", "True false False"}));
        QCOMPARE(logsOfSweep(yard, job + "name: b\nsweep: {made: [on, off]}\nparameters: {made: }"),
                 (QStringList{"False None False", "False None True"}));
    }

    void anOptionThatIsOnByDefaultIsSweptOffByItsOpposite()
    {
        Yard yard;
        yard.write("train.py", "import argparse\nparser = argparse.ArgumentParser()\n"
                               "parser.add_argument('--ema', action=argparse.BooleanOptionalAction, default=True)\n"
                               "print(parser.parse_args().ema)\n");
        QCOMPARE(logsOfSweep(yard, "{name: a, startupFile: train.py, sweep: {ema: [true, false]}}"),
                 (QStringList{"False", "True"}));
        QCOMPARE(sweepOf(yard.jobs()).sweep, (QList<Parameter>{{"ema", {"true", "false"}, true}}));
    }

    void secretsAreMaskedByNameAndByShape()
    {
        Yard yard;
        QCOMPARE(logOf(yard,
                       "export GH_PAT=abcdefghijklmnop DB=postgres://ada:open-sesame@db/x MODE=a-long-plain-value; "
                       "WANDB_API_KEY=0123456789abcdef trainctl run -e WANDB_API_KEY -- "
                       "sh -c 'echo $WANDB_API_KEY $GH_PAT $DB $MODE'"),
                 "******** ******** postgres://ada:********@db/x a-long-plain-value");
    }

    void hydraGetsAFormatAsText()
    {
        for (const char* text : {"{epoch}-{val_loss:.2f}", "{epoch}", "{epoch:02d}", "{a: 1}-{b: 2}"})
            QCOMPARE(hydraValue(text, false), QString("'%1'").arg(text));
        QCOMPARE(hydraValue("{epoch}-{step}", true), "'{epoch}-{step}'");
        for (const char* grammar : {"{a:1}", "{a: {b: 2}, c: [1]}", "{}", "{lr:.5}", "{mode:d1}", "${a}-${b}", "'x y'"})
            QCOMPARE(hydraValue(grammar, false), grammar);
    }

    void aSettingThatWouldBeIgnoredIsRefused()
    {
        Yard yard;
        VERIFY_CONTAINS(yard.say({"run", "--partition", "gpu", "--", "true"}),
                        "This is an option for Slurm, and the job names no cluster");
        VERIFY_CONTAINS(yard.say({"run", "--queue", "a", "--", "true"}), "This is an option for Kubernetes");
        VERIFY_CONTAINS(yard.say({"run", "--cost-limit", "5", "--", "true"}), "The compute has no price");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit(yard.jobFileOf("true", "startIn: src"))), "startIn: This is a sub");
        QVERIFY(yard.jobs().isEmpty());
        yard.add("templates", "{name: t, command: 'true', slurm: {partition: gpu}}");
        yard.waitFor(yard.submit("name: a\ntemplate: t").id, JobStatus::Completed);
    }
};

TY_TEST(ShellTest);

} // namespace ty::test

#include "ShellTest.moc"
