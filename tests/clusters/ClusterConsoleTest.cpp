#include "tests/clusters/Hpc.h"
#include "tests/console/Console.h"
#include "tests/console/Pictures.h"
#include "ui/pages/queue/QueueTable.h"

#include <QLabel>
#include <QPlainTextEdit>

#include <csignal>

namespace ty::test {

class ClusterConsoleTest : public QObject {
    Q_OBJECT

private slots:
    void aClusterIsAddedWithItsHostKeyAndPassword()
    {
        Hpc hpc(Hpc::noCluster);
        QFile::remove(hpc.home() + "/.ssh/known_hosts");
        Console console(hpc);
        console.click("Clusters");
        console.click("Add cluster");
        console.type("Name", "hpc");
        console.type("ssh host", "-oProxyCommand=id");
        WAIT_UNTIL(console.noteAt("ssh host").contains("Give only the host"));
        console.chooseFromMenu("From ssh config", "hpc-guest");
        console.click("Create");
        console.waitForText("SHA256:");
        console.click("Trust this host");
        console.type("Answer", "open sesame");
        console.click("Sign in");
        console.waitForText("Slurm would take a job.");
        console.finishDialog("Done");
        console.waitForText("3 nodes · 8 × a100, 2 × v100");
        takePicture(console.window(), "slurm");

        console.click("Nodes");
        console.choose("Cluster", "hpc");
        WAIT_UNTIL(columnOf(console.find<ui::RowTable>("Nodes"), 2).join(' ') == "0 of 4 a100 0 of 4 a100 0 of 2 v100");
    }

    void theWizardSendsAJobWithItsDataAndShowsItsScript()
    {
        Hpc hpc;
        hpc.status();
        writeFile(hpc.home() + "/set/a", "pictures\n");
        hpc.add("data", "{name: set, path: ~/set}");
        Console console(hpc);
        console.drop(
            hpc.write("job.yaml",
                      "name: far\ncommand: cat $TRAINYARD_DATA_SET/a; echo $SLURM_JOB_PARTITION $LOADED\ndata: [set]"));
        console.waitForText("TRAINYARD_DATA_SET");
        console.goToStep("Compute");
        console.click("All CPUs");
        console.choose("Cluster", "hpc");
        console.click("2 × v100");
        WAIT_UNTIL(!console.visible<QAbstractButton>("All CPUs"));
        console.click("Slurm");
        console.choose("Partition", "rush, up to 1h");
        console.type("Set-up lines", "export LOADED=yes");
        console.type("sbatch options", "#SBATCH --mail-type END --nice=5");
        console.goToStep("Data sources");
        console.waitForText("does not exist on hpc");
        VERIFY_CONTAINS(console.find<QWidget>("set on hpc").accessibleDescription(), "does not exist on hpc");
        console.click("Upload…");
        console.finishDialog("Upload");

        console.goToStep("Compute");
        WAIT_UNTIL(console.isEnabled("Show script"));
        console.click("Show script");
        const QString script = console.find<QPlainTextEdit>("Batch script").toPlainText();
        for (const char* line : {"--gres=gpu:v100:2\n", "--partition=rush\n", "--mail-type=END\n#SBATCH --nice=5\n",
                                 "\nexport LOADED=yes\n"})
            VERIFY_CONTAINS(script, line);
        console.finishDialog("Close");
        console.click("Create job");
        console.waitForStatus("far", "Completed");
        QCOMPARE(console.cell("far", JobListModel::Cluster), "hpc");
        QCOMPARE(hpc.log(newestJob(hpc).id), "pictures\nrush yes\n");
    }

    void aJobFileInTheHomeDoesNotSendThatAlong_data()
    {
        QTest::addColumn<QByteArray>("keys");
        QTest::newRow("the file names the cluster") << QByteArray("cluster: hpc");
        QTest::newRow("it is chosen later") << QByteArray();
    }

    void aJobFileInTheHomeDoesNotSendThatAlong()
    {
        QFETCH(QByteArray, keys);
        Hpc hpc;
        hpc.status();
        Console console(hpc);
        console.drop(writeFile(hpc.home() + "/job.yaml", "name: far\ncommand: ls -A; echo end\n" + keys));
        console.waitForText("echo end");
        console.goToStep("Compute");
        console.choose("Cluster", "hpc");
        console.waitForText("A home is not copied");
        console.click("Create job");
        QCOMPARE(hpc.completedLog(newestJob(hpc).id), "end\n");
    }

    void theWizardWarnsOfAHomeAsCodeAndMarksAMissingEnvironment()
    {
        Hpc hpc;
        hpc.status();
        writeFile(hpc.home() + "/env/bin/python", "#!/bin/sh");
        hpc.add("environments", "{name: mine, kind: host, path: ~/env/bin}");
        Console console(hpc);
        console.drop(hpc.write("job.yaml", "name: far\ncommand: ls\ncluster: hpc\ncode: '~'"));
        console.waitForText("A home is not copied");
        console.goToStep("Environment");
        console.click("mine");
        console.waitForText("does not exist on hpc");
        VERIFY_CONTAINS(console.find<QWidget>("mine on hpc").accessibleDescription(), "does not exist on hpc");
    }

    void theLocationOfAJobFilesOwnEnvironmentCanBeMended()
    {
        Hpc hpc;
        hpc.status();
        hpc.as("member", "mkdir tools");
        Console console(hpc);
        console.drop(hpc.write("job.yaml", "name: far\ncommand: echo $PATH\ncluster: hpc\n"
                                           "environment: {kind: host, path: /usr/bin, locations: {hpc: /absent}}"));
        console.waitForText("echo $PATH");
        console.goToStep("Environment");
        console.waitForText("does not exist on hpc");
        VERIFY_CONTAINS(console.find<QWidget>("On hpc").accessibleDescription(), "/absent");
        console.click("Choose On hpc");
        WAIT_UNTIL(console.find<QLineEdit>("Folder").text() == "/");
        console.type("Folder", "~/tools");
        console.finishDialog("Choose");
        console.waitForText("Starts when the cluster has room");
        console.click("Create job");
        VERIFY_CONTAINS(hpc.completedLog(newestJob(hpc).id), "/member/tools:");
    }

    void aClusterThatShowsNoNodesSaysSo()
    {
        Hpc hpc;
        hpc.status();
        Hpc::wrap("sinfo", "[ \"$1\" != --version ] || /usr/bin/sinfo --version");
        hpc.trainctl({"cluster", "test", "hpc"});
        Console console(hpc);
        console.click("Nodes");
        console.choose("Cluster", "hpc");
        console.waitForText("The cluster shows your account none.");
    }

    void anUploadAsksBeforeItReplacesAndATypedFolderCounts()
    {
        Hpc hpc;
        hpc.status();
        hpc.as("member", "mkdir old other; echo precious >old/a");
        writeFile(hpc.home() + "/set/a", "new\n");
        hpc.add("data", "{name: a-set, path: ~/set}");
        Console console(hpc);
        console.click("Data sources");
        console.click("a-set");
        console.click("Upload…");
        console.type("To hpc", "~/old/");
        console.click("Upload");
        console.waitForText("“old” is there already");
        QCOMPARE(hpc.as("member", "cat old/a"), "precious");
        console.finishDialog("Upload");
        console.waitForText("~/old");
        QCOMPARE(hpc.as("member", "cat old/a"), "new");

        console.click("Choose On hpc");
        WAIT_UNTIL(console.isEnabled("Choose"));
        console.type("Folder", "/no/such/place");
        console.click("Choose");
        console.waitForText("does not exist on hpc");
        console.type("Folder", "~/other");
        console.finishDialog("Choose");
        console.waitForText("/member/other");
    }

    void theQueuePageShowsSlurmsOrderAndSaysWhatIsNotAllowed()
    {
        Hpc hpc;
        hpc.startWaiting(wholeV100Node);
        hpc.as("colleague", "sbatch --gres=gpu:v100:2 --wrap=true --job-name='<b>theirs'");
        for (const char* name : {"name: a", "name: b"})
            hpc.start("true", wholeV100Node + QString(name));
        Console console(hpc);
        console.click("Queue");
        console.choose("Cluster", "hpc");
        auto& table = console.find<ui::QueueTable>();
        WAIT_UNTIL(columnOf(table, 1).join(' ') == "<b>theirs a b");
        table.selectRow(0);
        QVERIFY(!console.isEnabled("Move down"));
        table.selectRow(2);
        console.click("Move up");
        WAIT_UNTIL(columnOf(table, 1).join(' ') == "<b>theirs b a");
        console.click("Move up");
        console.waitForText("The move was not allowed");

        console.click("Nodes");
        WAIT_UNTIL(briefColumnOf(console.find<ui::RowTable>("Nodes"), 0) == "n1 n2 n3");
        console.click("Usage");
        console.choose("Cluster", "hpc");
        WAIT_UNTIL(console.find<QLabel>("Jobs").text() == "1");
        console.choose("Cluster", "This computer");
        console.waitForText("Nothing ran in this period");
        console.click("Quotas");
        console.waitForText("The admins of hpc set them there.");
        QVERIFY(!console.isEnabled("New quota"));
        console.choose("Cluster", "This computer");
        console.click("Queue");
        console.waitForText("In other queues: 2 on hpc.");
        console.click("Jobs");
        console.clickCell("a");
        console.openTab("Files");
        console.waitForText("Its files appear here once it starts.");
    }

    void anOutageIsAnnouncedAndItsJobsShowAsLastKnown()
    {
        Hpc hpc;
        hpc.startWaiting("name: far");
        Console console(hpc);
        console.waitForStatus("far", "Running");
        Hpc::signal("sshd.pid", SIGKILL, true);
        console.waitForText("Jobs on hpc go on, and show what was last known.");
        WAIT_UNTIL(console.cell("far", JobListModel::Progress) == "Last known: waiting");
        hpc.restart("sshd");
        WAIT_UNTIL(console.cell("far", JobListModel::Progress) == "waiting" && !console.text().contains("last known"));
    }
};

TY_TEST(ClusterConsoleTest);

} // namespace ty::test

#include "ClusterConsoleTest.moc"
