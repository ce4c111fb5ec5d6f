#include "tests/support/Conda.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::test {

/// Real Hydra, in the real conda environment that `./run test frameworks` makes.
class HydraTest : public QObject {
    Q_OBJECT

private slots:
    void aHydraApplicationTakesItsParametersUnchanged()
    {
        Yard yard;
        yard.addScript("hydra_train.py");
        yard.write("config.yaml", "defaults: [{model: small}, _self_]\noptim: {lr: 1}\nlayers: []\nnote: x\npath: "
                                  "x\nquote: x\nsame: x\ndrop: 1\nfile: x");
        yard.write("model/small.yaml", "width: 1");
        yard.write("model/large.yaml", "width: 9");
        const Job job = yard.submit(
            "name: a\ntemplate: hydra\nstartupFile: hydra_train.py\nparameters:\n  model: large\n  optim: {lr: 1e-3}\n "
            " layers: [8, 4]\n"
            "  note: a, b=c (é)\n  path: '{output}'\n  quote: it's\\\n  same: ${model.width}\n  +extra: true\n  "
            "~drop:\n  file: '{epoch}-{val_loss:.2f}'"
            + inConda());
        yard.waitFor(job.id, JobStatus::Completed);
        const QJsonObject expected{{"model", QJsonObject{{"width", 9}}},
                                   {"optim", QJsonObject{{"lr", 0.001}}},
                                   {"layers", QJsonArray{8, 4}},
                                   {"note", "a, b=c (é)"},
                                   {"path", job.outputFolder},
                                   {"quote", "it's\\"},
                                   {"same", 9},
                                   {"file", "{epoch}-{val_loss:.2f}"},
                                   {"extra", true}};
        QCOMPARE(QJsonDocument::fromJson(yard.log(job.id)).object(), expected);
    }

    void hydrasOwnComplaintIsTheReason()
    {
        Yard yard;
        yard.addScript("hydra_train.py");
        yard.write("config.yaml", "lr: 1\nnote: x");
        const Job job = yard.submit(
            "name: a\ntemplate: hydra\nstartupFile: hydra_train.py\nparameters: {note: '[wip] run [2]', lr: , zz: 1}"
            + inConda());
        QCOMPARE(yard.waitForEnd(job.id).current().reason.text, "Could not override 'zz' (exit code 1).");
    }

    void aPackagesActivationScriptRuns()
    {
        Yard yard;
        // conda-forge's glib sets this variable from etc/conda/activate.d.
        const Job job = yard.run("echo $GSETTINGS_SCHEMA_DIR; command -v python", inConda());
        QCOMPARE(QString(yard.log(job.id)),
                 condaPrefix() + "/share/glib-2.0/schemas\n" + condaPrefix() + "/bin/python\n");
    }
};

TY_TEST(HydraTest);

} // namespace ty::test

#include "HydraTest.moc"
