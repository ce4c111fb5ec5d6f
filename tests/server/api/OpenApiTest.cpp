#include "tests/support/Receiver.h"
#include "tests/support/Web.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::test {

/// For the routes that change something, and for jobs with samples. `project/replies.py` has every GET.
class OpenApiTest : public QObject {
    Q_OBJECT

    /// Makes calls, and then holds their answers against the OpenAPI file.
    struct Recorder {
        Yard& yard;
        QString id;
        QJsonArray answers;

        void operator()(const QString& line, const QByteArray& body = {})
        {
            const QByteArray answer =
                callRaw(yard, QString(line).replace("{id}", id).replace("{name}", "fashion-mnist"), body);
            answers << QJsonObject{{"method", line.section(' ', 0, 0).toLower()},
                                   {"path", line.section(' ', 1).section('?', 0, 0)},
                                   {"status", QString::number(statusOf(answer))},
                                   {"body", QJsonDocument::fromJson(bodyOf(answer)).object()}};
        }

        void check() const
        {
            const Outcome outcome = yard.execute(
                "/usr/bin/python3",
                {sourcePath("tests/support/scripts/check_openapi.py"), sourcePath("resources/openapi.yaml")},
                QJsonDocument(answers).toJson());
            QCOMPARE(outcome.errors, "");
            QCOMPARE(outcome.output.count("valid"), answers.size());
        }
    };

private slots:
    void answersMatchTheOpenApiFile()
    {
        Yard yard(Yard::twoGpus);
        const QString id = yard.run("echo step 1/2 loss=1; echo step 2/2 loss=nan; sleep 1; python3 -c 1/0",
                                    "compute: {cpus: 0.1, gpus: 1}\ndata: [fashion-mnist]\nparameterStyle: "
                                    "none\nparameters: {a: 1, b: , c: [1]}")
                               .id;
        Recorder record{yard, id};
        for (const char* path :
             {"/server", "/jobs", "/jobs/{id}", "/jobs/{id}/events", "/jobs/{id}/metrics", "/jobs/{id}/footprint",
              "/jobs/{id}/logs/lines", "/jobs/{id}/logs/search?q=e", "/jobs/{id}/export?format=json",
              "/jobs/{id}/template", "/jobs/{id}/curves", "/jobs/{id}/files", "/jobs/{id}/estimate",
              "/jobs/{id}/checkpoints", "/jobs/{id}/deliveries"})
            record(QString("GET ") + path);
        const Receiver receiver;
        record("POST /jobs?dryRun=true", "template: fashion-mnist");
        record("POST /jobs", "name: b\ncommand: [x]");
        record("POST /credentials", "{name: c, username: u, secret: abcdef}");
        record("POST /environments", "{name: e, image: i, pullPolicy: always, credential: c, version: 2}");
        record("POST /compute", "{name: s, sharedMemory: 1g, storage: 1g, nodeNames: [a], pricePerHour: 2}");
        record("POST /data", "{name: d, url: 'http://127.0.0.1/a.zip', unpack: yes, credential: c, mountAt: d}");
        record("POST /data/test", "path: /usr");
        record("POST /data/{name}/duplicate");
        record("POST /jobs?dryRun=true",
               "{name: c, command: x, env: {A: {credential: c}}, outputs: [{name: logs, to: /tmp}]}");
        record("POST /jobs?dryRun=true",
               "{name: s, command: x, sweep: {a: [1]}, tensorboard: on, logdir: a, curvePatterns: ['(?P<a>.)']}");
        record("POST /jobs?dryRun=true",
               "{name: d, command: x, compute: {cpus: 0.1, pricePerHour: 1, storagePrice: 1}, maxRestarts: 1, "
               "backoffLimit: 1, timeLimit: 1h, costLimit: 2, "
               "deployment: {type: ps-worker, workers: 1, servers: 1, chief: on, masterPort: 2222, compute: {ps: "
               "{cpus: 0.1}}}, checkpoints: {enabled: on, frequency: step, keep: 1, from: /usr}, "
               "webhooks: [{url: '"
                   + receiver.url().toUtf8() + "', events: job_failed, credential: c}]}");
        record("POST /webhooks/test", "url: " + receiver.url().toUtf8());
        record("PUT /jobs/{id}/curves/patterns", "[]");
        record("POST /viewers", "{start: false, jobs: [" + id.toUtf8() + "]}");
        record("GET /viewers");
        record("POST /jobs", "nme: b");
        record.check();
    }

    void theQueuesAnswersMatchTheOpenApiFile()
    {
        Yard yard(Yard::twoGpus);
        Recorder record{yard, yard.run("false").id};
        record("POST /queue/pause");
        record("POST /jobs/{id}/activate");
        record("PUT /jobs/{id}/urgent");
        record("POST /jobs/{id}/move?to=top");
        record("PUT /queue/policy", "{preemption: on, defaultTimeLimit: 1h, maxTimeLimit: 2h}");
        must(yard.api()
                 .setQuota({}, {.name = "default", .gpus = 2, .cpus = 8, .maxTimeLimit = std::chrono::hours(1)})
                 .wait());
        record("GET /quotas");
        record("POST /tokens", "{name: a, expiresIn: 1d}");
        record("GET /tokens");
        record("GET /audit");
        record("GET /queue");
        yard.setGpuProcesses("1 4711 C python\n");
        yard.start(Yard::gate(), "urgent: true\npreemptible: true");
        record("POST /queue/resume");
        WAIT_UNTIL(!must(yard.api().nodes().wait()).items.first().machine.gpus.last().outsiders.isEmpty());
        for (const char* path : {"/nodes", "/usage", "/disk"})
            record(QString("GET ") + path);
        record("POST /disk/clean-up", "{jobs: [], cache: [none]}");
        record.check();
    }
};

TY_TEST(OpenApiTest);

} // namespace ty::test

#include "OpenApiTest.moc"
