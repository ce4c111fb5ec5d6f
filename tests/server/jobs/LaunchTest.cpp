#include "models/client/transfer/Submit.h"
#include "tests/support/Yard.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::test {

/// What the process finds when it starts.
class LaunchTest : public QObject {
    Q_OBJECT

    static QJsonObject printedBy(Yard& yard, const Job& job)
    {
        yard.waitFor(job.id, JobStatus::Completed);
        return QJsonDocument::fromJson(yard.log(job.id)).object();
    }

private slots:
    void namesArgumentsAndVariablesArriveByteForByte_data()
    {
        QTest::addColumn<Command>("command");
        QTest::newRow("through a shell") << Command{"python3 echo.py"};
        QTest::newRow("placed in a pipe") << Command{"python3 echo.py \"$@\" | cat"};
        QTest::newRow("as a list") << Command{{}, {"python3", "echo.py"}};
    }

    void namesArgumentsAndVariablesArriveByteForByte()
    {
        QFETCH(Command, command);
        Yard yard;
        yard.addScript("echo.py");
        const QString name = "../../$(touch pwned) <b>'\"&%1 %s 学习";
        const QStringList values{
            "$(touch pwned)", "`touch pwned`; *", " two  spaces ", "a\nb\tc\r", "'\"\\", "", "~a", "null",
            "%1%n",           "😀 e\u0301",       "\ufeffbom"};
        JobSpec spec{.name = name, .workdir = yard.path(), .command = command, .parameterStyle = ParameterStyle::Space};
        QStringList expected;
        for (const QString& value : values) {
            const QString key = "key" + QString::number(spec.env.size());
            spec.parameters << Parameter{key, {value}};
            spec.env << Variable{key, value};
            expected << "--" + key << value;
        }
        const Job job = must(submitJob(yard.api(), spec).wait());
        const QJsonObject printed = printedBy(yard, job);
        QCOMPARE(printed["argv"].toVariant().toStringList(), expected);
        for (const Variable& variable : spec.env)
            QCOMPARE(printed["env"][variable.name].toString("unset"), variable.value);
        QCOMPARE(printed["env"]["TRAINYARD_JOB_NAME"].toString(), name);
        QCOMPARE(yard.job(job.id).spec.name, name);
        QVERIFY(!QFileInfo::exists(yard.path("pwned")));
    }

    void aTaskGetsItsVariablesAndNothingOfTheServers()
    {
        Yard yard;
        qputenv("SECRET_OF_THE_SHELL", "1");
        yard.addScript("echo.py");
        const Job job =
            yard.start("python echo.py", "baseModel: resnet50\ndata: [{name: my-set, path: " + yard.home() + "}]");
        const QJsonObject env = printedBy(yard, job)["env"].toObject();
        QCOMPARE(env["TRAINYARD_JOB_ID"].toString(), job.id);
        QCOMPARE(env["TRAINYARD_TASK"].toString(), "worker-0");
        QCOMPARE(env["TRAINYARD_DATA_MY_SET"].toString(), yard.home());
        QCOMPARE(env["TRAINYARD_BASE_MODEL"].toString(), "resnet50");
        QCOMPARE(env["CUDA_VISIBLE_DEVICES"].toString("unset"), "");
        QVERIFY(!env.contains("SECRET_OF_THE_SHELL"));
        QVERIFY(!yard.log(job.id).contains(must(yard.locator().find()).token.toUtf8()));
        QCOMPARE(yard.log(yard.run("ls /proc/self/fd").id), "0\n1\n2\n3\n");
    }

    void eachJobGetsGpusOfItsOwnAndTheNextWaitsWithTheReason()
    {
        Yard yard(Yard::twoGpus);
        const auto start = [&yard](const QString& gate) {
            return yard.start("echo $CUDA_VISIBLE_DEVICES; " + Yard::gate(gate), "compute: {cpus: 0.1, gpus: 1}").id;
        };
        const QStringList ids{start("a"), start("b"), start("c")};
        yard.waitForLog(ids[0], "0\n");
        yard.waitForLog(ids[1], "1\n");
        QCOMPARE(yard.job(ids[2]).current().reason,
                 (Reason{ReasonCode::WaitingForResources, "Next in line: needs 1 GPU, and none is free."}));
        yard.release("b");
        yard.waitForLog(ids[2], "1\n");
        QCOMPARE(yard.job(ids[2]).current().tasks.first().gpus, QList<int>{1});
    }

    void anArgparseScriptTakesItsParametersUnchanged()
    {
        Yard yard;
        yard.addScript("argparse_train.py");
        const Job job = yard.submit("name: a\nstartupFile: argparse_train.py\n"
                                    "parameters: {lr: 1e-3, batch-size: 64, weight_decay: 0, shift: -1e-2, version: "
                                    "3.10, layers: [8, 4], amp: , note: -two words, -j: 2}");
        const QJsonObject expected{{"lr", 0.001},    {"batch_size", 64},     {"weight_decay", 0},
                                   {"shift", -0.01}, {"version", "3.10"},    {"layers", QJsonArray{8, 4}},
                                   {"amp", true},    {"note", "-two words"}, {"j", 2}};
        QCOMPARE(printedBy(yard, job), expected);
    }

    void aVenvIsActive()
    {
        Yard yard;
        yard.addScript("echo.py");
        const QString venv = yard.path("my env");
        QCOMPARE(yard.execute("/usr/bin/python3", {"-m", "venv", "--without-pip", venv}).exitCode, 0);
        const QJsonObject printed = printedBy(
            yard, yard.submit("name: a\nstartupFile: echo.py\nenvironment: {kind: venv, path: " + venv + '}'));
        QCOMPARE(printed["prefix"].toString(), venv);
        QCOMPARE(printed["env"]["VIRTUAL_ENV"].toString(), venv);
    }

    /// The folder is laid out like a conda environment. tests/frameworks uses a real one.
    void aCondaEnvironmentsScriptsAndVariablesApply()
    {
        Yard yard;
        yard.addScript("echo.py");
        yard.write("envs/ml/conda-meta/state", "{\"env_vars\": {\"FROM_STATE\": \"1\"}}");
        yard.write("envs/ml/etc/conda/activate.d/a.sh", "export FIRST=$CONDA_PREFIX MINE=theirs; set -- spoiled");
        yard.write("envs/ml/etc/conda/activate.d/b.sh", "export SECOND=$FIRST/b");
        const QString prefix = yard.path("envs/ml");
        const QJsonObject printed = printedBy(
            yard,
            yard.start("python3 echo.py",
                       "parameters: {lr: 1}\nenv: {MINE: mine}\nenvironment: {kind: conda, path: " + prefix + '}'));
        QCOMPARE(printed["env"]["SECOND"].toString(), prefix + "/b");
        QCOMPARE(printed["env"]["FROM_STATE"].toString(), "1");
        QCOMPARE(printed["env"]["MINE"].toString(), "mine");
        QVERIFY(printed["env"]["PATH"].toString().startsWith(prefix + "/bin:"));
        QCOMPARE(printed["argv"].toArray(), QJsonArray{"--lr=1"});
    }

    void theLimitsOfTheShellThatStartedTheServerDoNotReachAJob()
    {
        Yard yard;
        const QString trainctl = programPath("trainctl");
        QCOMPARE(yard.execute("bash", {"-c", "ulimit -St 100; \"$0\" server start", trainctl}).exitCode, 0);
        QCOMPARE(yard.log(yard.run("[ $(ulimit -St) = $(ulimit -Ht) ] && echo lifted").id), "lifted\n");
    }
};

TY_TEST(LaunchTest);

} // namespace ty::test

#include "LaunchTest.moc"
