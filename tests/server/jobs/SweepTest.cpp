#include "models/domain/job/Sweep.h"
#include "tests/support/Yard.h"

namespace ty::test {

class SweepTest : public QObject {
    Q_OBJECT

private slots:
    void aSweepIsAGridThatIsComparedAndDeletedAsOne()
    {
        Yard yard;
        yard.write("train.sh", "echo step 1 loss=$2; echo step 2 loss=$4");
        yard.write("job.yaml",
                   "name: grid\ncommand: sh train.sh\nparameterStyle: space\ncompute: {cpus: 0.1}\n"
                   "parameters: {lr: 5, depth: 1, seed: 7}\nsweep: {lr: [1e-3, 0.10], depth: {values: [2, 3]}}");
        VERIFY_CONTAINS(yard.trainctl({"submit", "job.yaml", "--dry-run"}).output,
                        "sh train.sh --lr 0.10 --depth 3 --seed 7");
        QCOMPARE(yard.trainctl({"submit", "job.yaml"}).output.count("j-"), 4);
        QCOMPARE(yard.trainctl({"wait", "grid"}).exitCode, 0);
        QCOMPARE(yard.trainctl({"compare", "grid", "--csv", "--sort", "loss (last)"}).output,
                 "job,status,lr,depth,loss (min),loss (last)\n"
                 "grid-lr=1e-3-depth=2,completed,0.001,2,0.001,2\ngrid-lr=0.10-depth=2,completed,0.1,2,0.1,2\n"
                 "grid-lr=1e-3-depth=3,completed,0.001,3,0.001,3\ngrid-lr=0.10-depth=3,completed,0.1,3,0.1,3\n");
        VERIFY_CONTAINS(yard.trainctl({"submit", "job.yaml"}).errors, "already has");
        QCOMPARE(yard.trainctl({"delete", "grid"}).exitCode, 0);
        QCOMPARE(yard.jobs().size(), 0);
    }

    void stoppingASweepStartsNoneOfItsWaitingJobs()
    {
        Yard yard("0, 0, 0, 100, A\n");
        const Job first = yard.start("sh -c 'sleep 600'", "compute: {cpus: 0.1, gpus: 1}\nsweep: {a: [1, 2, 3]}");
        const QString other = yard.start("sleep 600").id;
        yard.waitFor(first.id, JobStatus::Running);
        for (const Job& job : must(yard.api().stopGroup(first.group).wait()).items)
            QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().startedAt.has_value(), job.id == first.id);
        QCOMPARE(must(yard.api().jobs({.status = "stopped"}).wait()).items.size(), 3);
        QVERIFY(!hasEnded(yard.job(other).status()));
    }

    void aFaultySweepMakesNoJobAtAll()
    {
        Yard yard;
        const QString ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
        const QList<std::pair<QString, QString>> cases{
            {"command: a\nsweep: {a: []}", "List the values"},
            {"command: a\nsweep: {a: [1, 1]}", "listed twice"},
            {"command: a\nsweep:\n  a: 1, 2", "in brackets"},
            {"command: a\nsweep: [1, 2]", "sweep"},
            {"command: a\nsensitive: [a]\nsweep: {a: [secret1, secret2]}", "cannot be swept"},
            {"command: a\nsweep: {a: " + ten + ", b: " + ten + ", c: " + ten + ", d: " + ten + '}', "limited to"},
            {"template: fashion-mnist\nsweep: {epochs: [1, many]}", "sweep.epochs"}};
        for (const auto& [keys, message] : cases)
            VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: s\n" + keys)), message);
        QCOMPARE(yard.jobs().size(), 0);
    }

    void aSweepOfAFlagIsCopiedAsItWas()
    {
        Yard yard;
        yard.add("templates", "{name: t, command: echo, parameters: [{name: amp, type: boolean, flag: true, default: "
                              "false}, {name: lr, default: a}]}");
        const Job first = yard.submit("name: s\ntemplate: t\nsweep: {amp: [false, true], lr: [a, b]}");
        QMap<QString, QStringList> swept;
        for (const Parameter& one : sweepOf(must(yard.api().allJobs({.limit = 3, .group = first.group}).wait())).sweep)
            swept[one.name] = one.values;
        QCOMPARE(swept, (QMap<QString, QStringList>{{"amp", {"false", "true"}}, {"lr", {"a", "b"}}}));
    }
};

TY_TEST(SweepTest);

} // namespace ty::test

#include "SweepTest.moc"
