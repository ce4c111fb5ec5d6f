#include "tests/kubernetes/Lab.h"

namespace ty::test {

/// Adding a namespace, and its rules.
class NamespaceTest : public QObject {
    Q_OBJECT

private slots:
    void testNamesEachMissingPermission()
    {
        Lab lab(nullptr);
        QCOMPARE(lab.trainctl({"cluster", "add", "k8s", "--kubernetes", "--context", "guest"}).exitCode, 0);
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "k8s"}).errors, "you may not: create jobs, get jobs,");
        lab.kubectl("create rolebinding guest --role trainyard --serviceaccount lab:guest");
        lab.kubectl("patch role trainyard --type json --patch '[{op: remove, path: /rules/2}]'");
        const QString complaint = lab.trainctl({"cluster", "test", "k8s"}).errors;
        lab.kubectl("apply --filename " + sourcePath("packaging/kubernetes/role.yaml"));
        VERIFY_CONTAINS(complaint, "In the namespace lab, you may not: create secrets.");
        QCOMPARE(lab.trainctl({"cluster", "test", "k8s"}).exitCode, 0);
        VERIFY_CONTAINS(lab.trainctl({"nodes", "--cluster", "k8s"}).errors, "may not list the nodes");
        const QList<ClusterStep> steps = must(lab.api().clusterStatus("k8s").wait()).steps;
        QCOMPARE(std::ranges::count(steps, true, &ClusterStep::limited), 1);
        VERIFY_CONTAINS(lab.trainctl({"cluster", "add", "x", "--kubernetes", "--context", "lap"}).errors, "“lab”");
    }

    void anExecPluginSignsInAndAFailingOneIsQuoted()
    {
        Lab lab(nullptr);
        const QString answer = QString("{'apiVersion': 'client.authentication.k8s.io/v1beta1', 'kind': "
                                       "'ExecCredential', 'status': {'token': '%1'}}")
                                   .arg(lab.kubectl("create token lab"))
                                   .replace('\'', '"');
        const QString plugin = writeFile(
            lab.home() + "/plugin", "#!/bin/sh\ncat ~/answer 2>/dev/null || { echo Run cloud login. >&2; exit 1; }");
        lab.kubectl(
            "config set-credentials cloud --exec-api-version client.authentication.k8s.io/v1beta1 --exec-command "
            + plugin);
        lab.kubectl("config set-context cloud --cluster test --user cloud");
        lab.addCluster("k8s", "cloud");
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "k8s"}).errors, "Run cloud login.");
        writeFile(lab.home() + "/answer", answer.toUtf8());
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "k8s"}).output, "as system:serviceaccount:lab:lab");
    }

    void whatAPodCannotHaveIsRefusedAtItsField()
    {
        Lab lab;
        const QList<std::pair<QString, QString>> cases{
            {"environment: host", "environment: On k8s a job runs in a container"},
            {"data: [/absent]", "data[0].path: "},
            {"data: [{kind: hostPath, path: /}]", "data[0].kind: "},
            {"data: ['pvc://data/../..']", "data[0].url: "},
            {"outputs: [{name: model, to: /tmp}]", "would be a folder of the pod"},
            {"kubernetes: {privileged: true}", "kubernetes.privileged: "},
            {"kubernetes: {priorityClass: system-node-critical}", "the cluster's own services"},
            {"kubernetes: {tolerations: [a b]}", "is not a taint"}};
        for (const auto& [keys, refusal] : cases)
            VERIFY_CONTAINS(refusalOf(lab.trySubmit((keys.startsWith("env") ? "cluster: k8s\n" : Lab::venue) + keys
                                                    + "\nname: a\ncommand: x")),
                            refusal);
        VERIFY_CONTAINS(refusalOf(lab.trySubmit("name: a\ncommand: x\ndata: ['nfs://files/export']")),
                        "Only Kubernetes can mount");

        lab.addCluster("whole", "admin");
        VERIFY_CONTAINS(
            refusalOf(lab.trySubmit("{name: a, cluster: whole, environment: {image: x}, command: x, compute: {cpus: "
                                    "0.1, gpus: 1}, deployment: {type: collective, workers: 3}}")),
            "Together the tasks need");
        lab.add("clusters", "{name: typo, context: admin, namespace: lap}");
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "typo"}).errors, "There is no namespace “lap”.");
    }

    void trainyardHoldsAJobBackForItsOwnQuotaAndAPause()
    {
        Lab lab;
        QCOMPARE(lab.trainctl({"quota", "set", "--cluster", "k8s", "--project", "default", "--jobs", "1"}).exitCode, 0);
        const Job first = lab.startWaiting();
        const JobSpec another = overlay(first.spec, {.name = "another"});
        VERIFY_CONTAINS(must(lab.api().plan(another).wait()).wait.value_or("none"), "would pass its quota of 1");
        const Job second = lab.start("true");
        VERIFY_CONTAINS(lab.waitForReason(second, ReasonCode::Quota).text, "would pass its quota of 1");
        QCOMPARE(lab.objectsOf(second), "");
        QCOMPARE(lab.run("true").status(), JobStatus::Completed); // This computer has rules of its own.
        VERIFY_CONTAINS(lab.trainctl({"cluster", "edit", "k8s", "--namespace", "other"}).errors,
                        "would be out of sight");

        must(lab.api().setQueuePaused("k8s", true).wait());
        lab.release(first);
        lab.waitFor(first.id, JobStatus::Completed);
        QCOMPARE(keyOf(lab.job(second.id).current().reason.code), "queue_paused");
        must(lab.api().setQueuePaused("k8s", false).wait());
        lab.waitFor(second.id, JobStatus::Completed);
        QCOMPARE(must(lab.api().plan(another).wait()).wait.value_or("none"), "none");
        QCOMPARE(must(lab.api().usage({.cluster = "K8s"}).wait()).total.jobs, 2);
        QCOMPARE(must(lab.api().usage({.cluster = "local"}).wait()).total.jobs, 1);
    }

    void dataIsUploadedToTheVolumeOnce()
    {
        Lab lab(Lab::withVolume);
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "k8s"}).output, "work can be written");
        writeFile(lab.home() + "/set/a", "pictures\n");
        lab.add("data", "{name: set, path: ~/set}");
        QCOMPARE(lab.trainctl({"data", "upload", "set", "--cluster", "k8s"}).exitCode, 0);
        const Job job = lab.waitFor(lab.start("echo $TRAINYARD_DATA_SET; cat $TRAINYARD_DATA_SET/a", "data: [set]").id,
                                    JobStatus::Completed);
        QCOMPARE(lab.log(job.id), "/run/cluster/work/data/set\npictures\n");

        // More than the memory of the pod that takes it.
        shell(lab, "truncate --size 300M large; echo end >>large");
        must(lab.trainctl({"upload", "large", "/run/cluster/work/large", "--cluster", "k8s"}));
        shell(lab, "cmp large /run/cluster/work/large && rm /run/cluster/work/large");

        lab.addCluster("lost", "lab", "volume: absent\nhelperImage: 'box:1'");
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "lost"}).errors, "\"absent\" not found");
    }
};

TY_TEST(NamespaceTest);

} // namespace ty::test

#include "NamespaceTest.moc"
