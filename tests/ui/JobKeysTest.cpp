#include "models/domain/job/Sweep.h"
#include "models/domain/spec/JobFields.h"
#include "tests/console/Console.h"
#include "tests/support/Receiver.h"
#include "tests/support/Testing.h"
#include "ui/widgets/Disclosure.h"

#include <QComboBox>
#include <QLineEdit>

namespace ty::test {

/// Every key of the job file in the wizard.
class JobKeysTest : public QObject {
    Q_OBJECT

    /// How a user gives a key, and what the job file then has under it.
    struct Entry {
        QString step;
        std::function<void(Console&)> enter;
        QString value;
    };

    static QString flat(const DocumentNode& node)
    {
        QStringList parts{node.text};
        for (const DocumentNode& child : node.children)
            parts << child.key << flat(child);
        return parts.join(' ').simplified();
    }
    static auto typing(const QString& field, const QString& text)
    {
        return [=](Console& console) { console.type(field, text); };
    }
    static auto clicking(const QString& button)
    {
        return [=](Console& console) { console.click(button); };
    }
    static auto choosing(const QString& field, const QString& entry)
    {
        return [=](Console& console) { console.choose(field, entry); };
    }
    /// Clicks the button, and types into fields.
    static auto adding(const QString& button, const QList<std::pair<QString, QString>>& texts)
    {
        return [=](Console& console) {
            console.click(button);
            for (const auto& [field, text] : texts)
                console.type(field, text);
        };
    }

    static QMap<QString, Entry> entries(const Yard& yard, const QString& hook)
    {
        const auto sizing = [](Console& console) {
            adding("One CPU", {{"CPUs", "0.01"}, {"Memory", "1MB"}})(console);
            for (ui::Disclosure* fold : console.window().findChildren<ui::Disclosure*>())
                fold->setOpen(true);
            console.type("Price per hour", "1"); // Or the cost limit would be refused.
        };
        const auto sweeping = [](Console& console) {
            console.click("Sweep a parameter");
            console.chooseFromMenu("Another");
            console.type("Swept parameter", "b");
            console.type("Values, such as 0.1, 0.01", "1, 2");
        };
        const auto exporting = [](Console& console) {
            adding("Add export", {{"Output name", "logs"}})(console);
            console.choose("Export to", "results");
        };
        return {
            {"name", {"Name", typing("Name", "whole"), "whole"}},
            {"description", {"Name", typing("Description", "all keys"), "all keys"}},
            {"project", {"Project", clicking("vision"), "vision"}},
            {"template", {"Template", clicking("Hydra application"), "hydra"}},
            {"cluster", {"Compute", choosing("Cluster", "This computer"), "local"}},
            {"environment", {"Environment", clicking("own"), "name own"}},
            {"framework", {"Environment", choosing("Framework", "MXNet"), "mxnet"}},
            {"baseModel", {"Name", typing("Model name or path", "bert"), "bert"}},
            {"code", {"Name", adding("Run a snapshot", {{"Code folder", yard.path()}}), yard.path()}},
            {"snapshot", {"Name", clicking("Run a snapshot"), ""}},
            {"commit", {"Name", clicking("Run a snapshot"), ""}},
            {"link", {"Name", clicking("weights"), "weights"}},
            {"startIn", {"Name", typing("Start in", "extra"), "extra"}},
            {"workdir", {"Name", adding("Run in place", {{"Code folder", yard.path()}}), yard.path()}},
            {"command", {"Name", adding("Command", {{"Command", "echo"}}), "echo"}},
            {"startupFile", {"Name", typing("Startup file", "run.sh"), "run.sh"}},
            {"parameters",
             {"Name", adding("Add parameter", {{"Parameter name", "a"}, {"Value, or empty for a flag", "1"}}), "a 1"}},
            {"parameterStyle", {"Name", choosing("Parameter style", "--name value"), "space"}},
            {"sweep", {"Name", sweeping, "b 1 2"}},
            {"sensitive",
             {"Name",
              adding("Add sensitive parameter", {{"Sensitive parameter", "key"}, {"Hidden value", "open-sesame"}}),
              "key"}},
            {"env", {"Environment", adding("Add variable", {{"Variable name", "A"}, {"Value", "b"}}), "A b"}},
            {"compute", {"Compute", sizing, "cpus 0.01"}},
            {"deployment",
             {"Compute", adding("PS/Worker", {{"Workers", "3"}, {"Parameter servers", "2"}}),
              "type ps-worker workers 3 servers 2"}},
            {"data", {"Data sources", clicking("results"), "name results"}},
            {"outputs", {"Data sources", exporting, "name logs"}},
            {"tensorboard", {"Name", clicking("Enable TensorBoard"), "true"}},
            {"logdir", {"Name", typing("Folder of event files", "/logs"), "/logs"}},
            {"curvePatterns", {"Name", typing("Curve patterns", "(?P<a>.)"), "(?P<a>.)"}},
            {"firstCurves", {"Name", typing("Curves shown first", "val acc, lr"), "val acc"}},
            {"urgent", {"Life cycle", clicking("Urgent"), "true"}},
            {"preemptible", {"Life cycle", clicking("Preemptible"), "true"}},
            {"maxRestarts", {"Life cycle", typing("Restarts", "2"), "2"}},
            {"backoffLimit", {"Life cycle", typing("Backoff limit", "3"), "3"}},
            {"stopGrace", {"Life cycle", typing("Time to save after Stop", "45s"), "45s"}},
            {"timeLimit", {"Life cycle", typing("Time limit", "2 h"), "2h"}},
            {"idleTimeout", {"Life cycle", typing("Stop when idle for", "90 min"), "1h30m"}},
            {"costLimit", {"Life cycle", typing("Cost limit", "12,5"), "12.5"}},
            {"checkpoints", {"Life cycle", typing("Keep the newest", "4"), "keep 4"}},
            {"resume", {"Life cycle", typing("Resume with", "--from {checkpoint}"), "--from {checkpoint}"}},
            {"webhooks",
             {"Life cycle", adding("Add webhook", {{"Receiver", hook}}),
              "url " + hook.section('/', 0, 2) + "/********"}}};
    }

    static JobSpec newestSpec(Yard& yard, qsizetype count)
    {
        const Job newest = newestJob(yard, count);
        JobSpec spec =
            newest.group.isEmpty() ? newest.spec : sweepOf(must(yard.api().jobs({.group = newest.group}).wait()).items);
        std::ranges::sort(spec.parameters, {}, &Parameter::name); // A secret that is typed again goes last.
        return spec;
    }

private slots:
    void everyKeyHasAControlAndSurvivesCopyAndEdit_data()
    {
        // Some keys exclude each other, so there are two jobs. Each leaves these out.
        QTest::addColumn<QStringList>("without");
        QTest::newRow("a snapshot") << QStringList{"workdir",    "command", "sweep",    "slurm",
                                                   "kubernetes", "shell",   "filesFrom"};
        QTest::newRow("in place") << QStringList{"code",  "snapshot",   "commit", "link",    "startupFile",
                                                 "slurm", "kubernetes", "shell",  "startIn", "filesFrom"};
    }
    void everyKeyHasAControlAndSurvivesCopyAndEdit()
    {
        QFETCH(QStringList, without);
        Yard yard;
        const Receiver receiver;
        yard.write("run.sh", "true");
        yard.write(".gitignore", "weights");
        QVERIFY(QFile::resize(yard.write("weights/a.pt"), 200 * MiB));
        yard.write("extra/a.txt");
        withGit(yard, "git init -q; git add .; git commit -qm a");
        yard.add("projects", "name: vision");
        yard.add("environments", "{name: own, kind: host, path: /usr/bin}");
        yard.add("data", "{name: results, path: " + yard.path("extra") + '}');
        const QMap<QString, Entry> all = entries(yard, receiver.url());

        Console console(yard);
        console.click("New job");
        for (const JobField& field : jobFields()) {
            // Those of a cluster show only where there is one, so the clusters' own tests have them. The console has no
            // shell.
            QVERIFY2(all.contains(field.key) || field.key == "slurm" || field.key == "kubernetes"
                         || field.key == "shell" || field.key == "filesFrom",
                     qUtf8Printable(field.key + " has no control"));
            if (without.contains(field.key))
                continue;
            console.goToStep(all[field.key].step);
            for (ui::Disclosure* fold : console.window().findChildren<ui::Disclosure*>())
                fold->setOpen(true);
            all[field.key].enter(console);
        }
        const qsizetype jobs = without.contains("sweep") ? 1 : 2;
        console.press(Qt::Key_Return, Qt::ControlModifier);
        const JobSpec original = newestSpec(yard, jobs);

        console.clickCell("whole", JobListModel::Status);
        console.press(Qt::Key_D, Qt::ControlModifier);
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "whole-2");
        if (!without.contains("snapshot"))
            console.click("Same snapshot");
        console.type("Hidden value", "open-sesame"); // A secret never comes back from the server.
        console.press(Qt::Key_Return, Qt::ControlModifier);
        const JobSpec copy = overlay(newestSpec(yard, 2 * jobs), {.name = "whole"});

        for (const JobField& field : jobFields()) {
            if (field.key == "shell") // It names the job itself, with which the secrets are sealed.
                continue;
            const QString value = flat(field.write(original));
            QVERIFY2(value.isEmpty() == without.contains(field.key), qUtf8Printable(field.key));
            VERIFY_CONTAINS(value, without.contains(field.key) ? QString() : all[field.key].value);
            QCOMPARE(field.key + ": " + flat(field.write(copy)), field.key + ": " + value);
        }
    }
};

TY_TEST(JobKeysTest);

} // namespace ty::test

#include "JobKeysTest.moc"
