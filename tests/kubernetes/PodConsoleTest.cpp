#include "tests/console/Console.h"
#include "tests/console/Pictures.h"
#include "tests/kubernetes/Lab.h"
#include "ui/pages/queue/QueueTable.h"

#include <QPlainTextEdit>

namespace ty::test {

class PodConsoleTest : public QObject {
    Q_OBJECT

private slots:
    void theConsoleAddsItAndSendsAJobWhoseManifestsItShows()
    {
        Lab lab(nullptr);
        Console console(lab);
        console.click("Clusters");
        console.click("Add cluster");
        console.type("Name", "k8s");
        console.choose("Scheduler", "Kubernetes");
        console.chooseFromMenu("From kubeconfig", "admin");
        console.click("Create");
        console.waitForText("All that jobs need.");
        console.finishDialog("Done");
        console.waitForText("1 node · 2 × v100");

        console.drop(lab.write("job.yaml", "name: far\ncommand: df /dev/shm\nenvironment: {image: 'box:1'}"));
        console.waitForText("df /dev/shm");
        console.goToStep("Compute");
        console.choose("Cluster", "k8s");
        console.click("1 × v100");
        console.click("Kubernetes");
        console.type("Tolerations", "team=vision:NoSchedule");
        console.type("Kueue queue", "vision");
        takePicture(console.window(), "kubernetes");
        must(lab.api().setQueuePaused("k8s", true).wait());
        console.waitForText("The queue is paused.");
        must(lab.api().setQueuePaused("k8s", false).wait());
        console.waitForText("Starts when the cluster has room");
        WAIT_UNTIL(console.isEnabled("Show manifests"));
        console.click("Show manifests");
        const QString manifests = console.find<QPlainTextEdit>("Manifests").toPlainText();
        for (const char* part : {"kind: Job", "clusterIP: None", "nvidia.com/gpu.product", "value: vision",
                                 "queue-name: vision", "medium: Memory"})
            VERIFY_CONTAINS(manifests, part);
        console.finishDialog("Close");
        console.click("Create job");
        console.waitForStatus("far", "Completed");
        QVERIFY(lab.log(newestJob(lab).id).simplified().split(' ').value(8).toLongLong() > 256 * 1024);

        must(lab.api().setQueuePaused("k8s", true).wait());
        console.waitForText("The queue of k8s is paused");
        VERIFY_CONTAINS(lab.trainctl({"audit"}).output, "Paused the queue on k8s.");
        lab.Yard::run("true");
        console.type("Search jobs", "k8s");
        WAIT_UNTIL(console.listed() == QStringList("far"));

        console.click("Nodes");
        console.choose("Cluster", "k8s");
        const QAbstractItemModel* nodes = console.find<ui::RowTable>("Nodes").model();
        WAIT_UNTIL(nodes->index(0, 1).data() == "Ready" && nodes->index(0, 2).data().toString().endsWith("of 2 v100"));
    }
};

TY_TEST(PodConsoleTest);

} // namespace ty::test

#include "PodConsoleTest.moc"
