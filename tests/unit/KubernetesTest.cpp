#include "app/server/engines/kubernetes/KubeHealthCheck.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/kubernetes/OwnClaim.h"
#include "app/server/engines/kubernetes/PodStatus.h"
#include "app/server/scheduler/QueueAdmission.h"
#include "models/domain/spec/JobFields.h"
#include "tests/support/Testing.h"
#include "tests/unit/Specs.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace ty::test {

namespace kube = server::kube;

/// What is asked of Kubernetes, and what is made of its answers.
class KubernetesTest : public QObject {
    Q_OBJECT

    static Job jobOf(const QByteArray& text)
    {
        return {.id = "j-1", .spec = specOf(text), .attempts = {{.schedulerId = "ty-a-1"}}};
    }
    static QJsonObject objectOf(QByteArray text) { return QJsonDocument::fromJson(text.replace('\'', '"')).object(); }
    static QString textOf(const QJsonValue& value)
    {
        return QJsonDocument(QJsonArray() << value)
            .toJson(QJsonDocument::Compact)
            .replace('"', '\'')
            .chopped(1)
            .sliced(1);
    }

private slots:
    void anyJobNameGivesValidNames()
    {
        const QRegularExpression label("^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$");
        for (const QString& name :
             {QString("训练"), QString("--"), QString("1 Ünï_code/✓"), QString(23, 'a') + " b", QString(100, 'X')})
            QVERIFY2(label.match(kube::newLaunchName(name) + "-scheduler-1000").hasMatch(), qUtf8Printable(name));
        QVERIFY(kube::newLaunchName("a") != kube::newLaunchName("a"));
    }

    void theSpecBecomesAPodThatHasNothingOfTheNodes()
    {
        const kube::PodLaunch launch{
            jobOf(
                "{name: \"a\\nhostPID: true\", environment: {image: x}, data: ['nfs://files/export/a', 'pvc://work/a'],"
                " compute: {cpus: 1.5, memory: 3GiB, gpus: 2, gpuType: a100, storage: 10GiB, sharedMemory: 1GiB, "
                "nodeNames: [n1]},"
                " kubernetes: {priorityClass: high, pullSecret: own, tolerations: [{key: team, value: a, effect: "
                "NoSchedule}]}}"),
            {.engine = EngineKind::Kubernetes, .volume = "work"},
            {"NVIDIA-A100-SXM4-40GB", "NVIDIA-A10"}};
        const QJsonValue job = kube::ownedObjectsOf(launch, "uid").last();
        const QJsonValue pod = job["spec"]["template"]["spec"];
        QCOMPARE(textOf(pod["containers"][0]["resources"]),
                 "{'limits':{'cpu':'2','memory':'3Gi','nvidia.com/gpu':'2'},"
                 "'requests':{'cpu':'1500m','ephemeral-storage':'10Gi','memory':'3Gi','nvidia.com/gpu':'2'}}");
        const QString text = textOf(job);
        for (const char* part :
             {"'values':['NVIDIA-A100-SXM4-40GB']", "'key':'metadata.name','operator':'In','values':['n1']",
              "'nfs':{'path':'/export/a','readOnly':true,'server':'files'}", "'medium':'Memory','sizeLimit':'1Gi'",
              "'effect':'NoSchedule','key':'team','operator':'Equal','value':'a'", "'priorityClassName':'high'",
              "'imagePullSecrets':[{'name':'own'}]", "'automountServiceAccountToken':false", "'uid':'uid'"})
            VERIFY_CONTAINS(text, part);
        QCOMPARE(text.count("'claimName':'work'"), 1);
        QCOMPARE(text.count("'allowPrivilegeEscalation':false"), 3);
        QVERIFY(!text.contains("hostPath") && !pod["hostPID"].toBool());
    }

    void onlyAClaimThatNothingWritesToIsReadOnly()
    {
        const kube::PodLaunch launch{jobOf("{name: a, environment: {image: x}, data: ['pvc://sets/a', 'pvc://out/a'], "
                                           "outputs: [{name: b, to: 'pvc://out/b'}]}")};
        const QString text = textOf(kube::ownedObjectsOf(launch, "uid").last());
        VERIFY_CONTAINS(text, "{'claimName':'sets','readOnly':true}");
        VERIFY_CONTAINS(text, "{'claimName':'out'}");
    }

    void aTaskWithGpusGetsNvidiasRuntimeUnlessAnotherIsChosen()
    {
        const auto runtimeOf = [](const QByteArray& keys) {
            const kube::PodLaunch launch{.job = jobOf("{name: a, environment: {image: x}, " + keys + '}'),
                                         .gpuRuntimeClass = "nvidia"};
            return QJsonValue(
                       kube::ownedObjectsOf(launch, "uid").last())["spec"]["template"]["spec"]["runtimeClassName"]
                .toString();
        };
        QCOMPARE(runtimeOf("compute: {gpus: 1}"), "nvidia");
        QCOMPARE(runtimeOf("compute: {cpus: 1}"), "");
        QCOMPARE(runtimeOf("compute: {gpus: 1}, kubernetes: {runtimeClass: kata}"), "kata");
    }

    void theShownManifestsHaveNoSecret()
    {
        const kube::PodLaunch launch{
            .job = jobOf("{name: a, environment: {image: x, credential: hub}}"),
            .secrets = {.variables = {{"TOKEN", "open-sesame"}}, .logins = {{"hub", {.basic = "c2VzYW1l"}}}}};
        VERIFY_CONTAINS(textOf(kube::ownedObjectsOf(launch, {}).at(1)), "https://index.docker.io/v1/");
        const QString shown = kube::manifestsOf(launch);
        QCOMPARE(shown.count("kind: Secret"), 2);
        QVERIFY(!shown.contains("open-sesame") && !shown.contains("c2VzYW1l"));
    }

    void theRoleHasExactlyTheRightsThatTestAsksFor()
    {
        QStringList rights;
        for (const DocumentNode& rule :
             must(parseDocument(readFile(sourcePath("packaging/kubernetes/role.yaml")))).value("rules").children) {
            for (const DocumentNode& verb : rule.value("verbs").children)
                rights << verb.text + ' ' + rule.value("resources").children.at(0).text;
        }
        QStringList needed = kube::neededRights() + kube::rightsToClaim();
        rights.sort();
        needed.sort();
        QCOMPARE(rights, needed);
    }

    void anEndIsToldInWords_data()
    {
        QTest::addColumn<QByteArray>("pod");
        QTest::addColumn<QString>("reason");
        QTest::newRow("kubelet") << QByteArray(
            "{'status': {'reason': 'Evicted', 'message': 'The node was low on resource: memory. '}}")
                                 << "evicted Its pod was evicted. The node was low on resource: memory.";
        QTest::newRow("node") << QByteArray(
            "{'spec': {'nodeName': 'n1'}, 'status': {'conditions': [{'type': 'DisruptionTarget',"
            " 'status': 'True', 'reason': 'DeletionByTaintManager'}]}}")
                              << "node_failed The node n1 failed, or turned its pod away.";
        QTest::newRow("memory") << QByteArray(
            "{'spec': {'containers': [{'name': 'task', 'resources': {'limits': {'memory': '2Gi'}}}]}, 'status':"
            " {'containerStatuses': [{'name': 'task', 'state': {'terminated': {'reason': 'OOMKilled'}}}]}}")
                                << "out_of_memory Ran out of memory, and was killed at its limit of 2 GiB.";
    }
    void anEndIsToldInWords()
    {
        QFETCH(QByteArray, pod);
        const Reason reason = kube::Pod{objectOf(pod)}.whyEnded({}).value_or(Reason{});
        QTEST(keyOf(reason.code) + ' ' + reason.text, "reason");
    }

    void theSchedulersMessageIsToldInWords()
    {
        const kube::Pod pod{objectOf("{'status': {'conditions': [{'type': 'PodScheduled', 'status': 'False', "
                                     "'message': '0/5 nodes are available:"
                                     " 1 node(s) had untolerated taint {a.io/b: c}, 4 Insufficient nvidia.com/gpu. "
                                     "preemption: 0/5 nodes.'}]}}")};
        QCOMPARE(pod.whyUnplaced().value().text, "Waits for room: 1 node has a taint that the job does not "
                                                 "tolerate {a.io/b: c}, 4 nodes have too few free GPUs.");
    }

    void quantitiesAreRead()
    {
        for (const auto& [text, number] :
             {std::pair("250m", 0.25), {"2", 2.0}, {"3Ki", 3072.0}, {"1G", 1e9}, {"12e3", 12e3}, {"1Gi", 1073741824.0}})
            QCOMPARE(kube::numberIn(text), number);
    }

    void aJobWaitsOnlyBehindOneThatWantsTheSameNodes()
    {
        QList<Job> line;
        for (const char* compute : {"gpus: 8, gpuType: h100", "gpus: 1, gpuType: a100", "gpus: 1, gpuType: t4",
                                    "cpus: 1", "gpus: 1, gpuType: A100", "gpus: 1", "gpus: 1, gpuType: h100"})
            line << jobOf("compute: {" + QByteArray(compute) + '}');
        line.first().current().reason.code = ReasonCode::Held;
        QString held;
        for (const std::optional<Reason>& reason : server::holdBack({.at = now()}, line))
            held += reason ? 'x' : '-';
        QCOMPARE(held, "----xx-");
    }
};

TY_TEST(KubernetesTest);

} // namespace ty::test

#include "KubernetesTest.moc"
