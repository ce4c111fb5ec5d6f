#include "models/domain/Document.h"
#include "tests/support/Receiver.h"
#include "tests/support/Yard.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpServer>
#include <QTcpSocket>

namespace ty::test {

class ApiTest : public QObject {
    Q_OBJECT

    /// Speaks HTTP by hand, so that the client under test has no part in it.
    static QByteArray exchange(Yard& yard, const QByteArray& request)
    {
        yard.api();
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, QUrl(must(yard.locator().find()).url).port());
        socket.write(request);
        WAIT_UNTIL(socket.state() == QAbstractSocket::UnconnectedState);
        return socket.readAll();
    }

    static QByteArray call(Yard& yard, const QString& line, const QByteArray& body = {},
                           std::optional<QByteArray> headers = {})
    {
        yard.api();
        const QByteArray token = "Authorization: Bearer " + must(yard.locator().find()).token.toUtf8() + "\r\n";
        return exchange(yard, QString(line).replace(" /", " /api/v1/").toUtf8() + " HTTP/1.1\r\nConnection: close\r\n"
                                  + headers.value_or(token) + "Content-Length: " + QByteArray::number(body.size())
                                  + "\r\n\r\n" + body);
    }

    static int statusOf(const QByteArray& answer) { return answer.mid(9, 3).toInt(); }

    /// Makes calls, and then holds their answers against the OpenAPI file.
    struct Recorder {
        Yard& yard;
        QString id;
        QJsonArray answers;

        void operator()(const QString& line, const QByteArray& body = {})
        {
            const QByteArray answer =
                call(yard, QString(line).replace("{id}", id).replace("{name}", "fashion-mnist"), body);
            answers << QJsonObject{
                {"method", line.section(' ', 0, 0).toLower()},
                {"path", line.section(' ', 1).section('?', 0, 0)},
                {"status", QString::number(statusOf(answer))},
                {"body", QJsonDocument::fromJson(answer.sliced(answer.indexOf("\r\n\r\n"))).object()}};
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
    void everyRouteNeedsTheToken()
    {
        Yard yard;
        const QString id = yard.waitFor(yard.start("sleep 600").id, JobStatus::Running).id;
        const Node openApi = must(parseDocument(readFile(sourcePath("resources/openapi.yaml"))));
        int routes = 0;
        for (const Node& path : std::ranges::find(openApi.children, QString("paths"), &Node::key)->children) {
            for (const Node& operation : path.children) {
                const QString line =
                    operation.key.toUpper() + ' '
                    + QString(path.key).replace("{id}", id).replace("{name}", "a").replace("{index}", "0");
                if (line == "POST /sign-in") {
                    QCOMPARE(statusOf(call(yard, line, "{name: a, password: b}", "")), 409);
                    continue;
                }
                if (line == "GET /links/{key}") {
                    QCOMPARE(statusOf(call(yard, line, {}, "")), 403);
                    continue;
                }
                for (const char* headers : {"", "Authorization: Bearer wrong\r\n", "Authorization: Bearer \r\n"})
                    QCOMPARE(statusOf(call(yard, line, {}, headers)), 401);
                ++routes;
            }
        }
        QVERIFY(routes > 20);
        QCOMPARE(yard.job(id).status(), JobStatus::Running);
        for (const QString& file :
             {yard.locator().data.addressFile(), yard.locator().data.database(), yard.locator().data.path})
            QVERIFY(!(QFile::permissions(file) & (QFile::ReadGroup | QFile::ReadOther)));
    }

    void theTokenIsNotSentToWhoeverHasADeadServersPort()
    {
        Yard yard;
        yard.api();
        const ServerAddress dead = must(yard.locator().find());
        yard.killServer();
        QTcpServer stranger;
        QVERIFY(stranger.listen(QHostAddress::LocalHost, QUrl(dead.url).port()));
        QCOMPARE(yard.trainctl({"server", "status"}).exitCode, 1);
        QCOMPARE(yard.trainctl({"list"}).exitCode, 0);
        QVERIFY(!stranger.hasPendingConnections());
        QVERIFY(must(yard.locator().find()).token != dead.token);
    }

    void clientsThatStartTogetherShareOneServer()
    {
        const Yard yard;
        const QString trainctl = QCoreApplication::applicationDirPath() + "/trainctl";
        const Outcome outcome = yard.execute(
            "sh", {"-c", "for i in 1 2 3 4 5 6; do \"$0\" server start --json | grep pid & done; wait", trainctl});
        const QByteArrayList lines = outcome.output.trimmed().replace(" ", "").split('\n');
        QCOMPARE(lines, QByteArrayList(6, lines.first()));

        const Outcome second = yard.execute(QCoreApplication::applicationDirPath() + "/trainyard-server", {});
        QCOMPARE(second.exitCode, 1);
        VERIFY_CONTAINS(second.errors, "A server is already running");
    }

    void badRequestsGetProblemsThatNameTheFault()
    {
        Yard yard;
        const QString job = "/jobs/" + yard.run("true").id;
        const QList<std::tuple<QByteArray, int, QString>> cases{
            {call(yard, "POST /jobs", "{\"name\": "), 400, "not valid YAML or JSON"},
            {call(yard, "POST /jobs", QByteArray(2 * MiB, ' ')), 413, "1 MiB"},
            {call(yard, "POST /jobs", "name: job-1\ncommand: x"), 409, "\"field\":\"name\""},
            {call(yard, "POST /jobs?dryrun=1", "name: a\ncommand: x"), 422, "dryRun"},
            {call(yard, "POST /snapshots", "not a tar file"), 422, "could not be unpacked"},
            {call(yard, "GET /jobs?limit=ten"), 422, "\"field\":\"limit\""},
            {call(yard, "GET /jobs?status=runing"), 422, "running"},
            {call(yard, "GET /jobs/..%2F..%2Fserver.json"), 404, "no route"},
            {call(yard, "GET /jobs/j-000000000000"), 404, "no job"},
            {call(yard, "GET " + job + "/logs?task=../x"), 422, "worker-0"},
            {call(yard, "GET " + job + "/logs?attempt=2"), 422, "1 attempt"},
            {call(yard, "POST " + job + "/stop"), 409, "already ended"},
            {call(yard, "PUT /jobs"), 405, "Allow: POST, GET"},
            {exchange(yard, "nonsense\r\n\r\n"), 400, "not valid HTTP"},
        };
        for (const auto& [answer, status, text] : cases) {
            VERIFY_CONTAINS(answer, text);
            VERIFY_CONTAINS(answer, "application/problem+json");
            QCOMPARE(statusOf(answer), status);
        }
        QCOMPARE(must(yard.api().jobs({}).wait()).items.size(), 1);
    }

    void anArchiveCannotWriteOutsideItsSnapshot()
    {
        Yard yard;
        yard.write("evil");
        QCOMPARE(yard.execute("tar", {"-cPf", "evil.tar", "--transform", "s,^,../../../,", "evil"}).exitCode, 0);
        VERIFY_CONTAINS(refusalOf(yard.api().uploadSnapshot(yard.path("evil.tar")).wait()), "leads outside");
        QVERIFY(!QFileInfo::exists(yard.home() + "/evil"));
    }

    void answersMatchTheOpenApiFile()
    {
        Yard yard(Yard::twoGpus);
        const QString id = yard.run("echo step 1/2 loss=1; echo step 2/2 loss=nan; sleep 1; python3 -c 1/0",
                                    "compute: {cpus: 0.1, gpus: 1}\ndata: [fashion-mnist]\nparameterStyle: "
                                    "none\nparameters: {a: 1, b: , c: [1]}")
                               .id;
        Recorder record{yard, id};
        for (const char* path : {"/server",
                                 "/jobs",
                                 "/jobs/{id}",
                                 "/jobs/{id}/events",
                                 "/jobs/{id}/metrics",
                                 "/jobs/{id}/footprint",
                                 "/jobs/{id}/logs/lines",
                                 "/jobs/{id}/logs/search?q=e",
                                 "/free-name?name=a",
                                 "/projects",
                                 "/templates",
                                 "/environments",
                                 "/compute",
                                 "/data",
                                 "/library",
                                 "/templates/{name}",
                                 "/data/{name}/uses",
                                 "/jobs/{id}/export?format=json",
                                 "/jobs/{id}/template",
                                 "/jobs/{id}/curves",
                                 "/jobs/{id}/files",
                                 "/jobs/{id}/estimate",
                                 "/jobs/{id}/checkpoints",
                                 "/jobs/{id}/deliveries",
                                 "/webhooks/key",
                                 "/tools"})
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

    void theQueuesAnswersMatchItToo()
    {
        Yard yard(Yard::twoGpus);
        Recorder record{yard, yard.run("true").id};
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

    void theListComesInPages()
    {
        Yard yard;
        QStringList expected;
        for (int i = 0; i < 5; ++i)
            expected.prepend(yard.start("true").id);
        QStringList listed;
        for (std::optional<QString> cursor = ""; cursor;) {
            const Page<Job> page = must(yard.api().jobs({.cursor = *cursor, .limit = 2}).wait());
            for (const Job& job : page.items)
                listed << job.id;
            cursor = page.next;
        }
        QCOMPARE(listed, expected);
    }

    void theChangeStreamResumesOrStartsOver()
    {
        Yard yard;
        const QString id = yard.run("true").id;
        const auto watch = [&yard](const QByteArray& from, const QByteArray& until) {
            QObject owner;
            QList<ServerEvent> events;
            yard.api()
                .watch(from, [&events](const ServerEvent& event) { events << event; })
                .then(&owner, [](const Result<>&) {});
            WAIT_UNTIL(std::ranges::count(events, until, &ServerEvent::type) > 0);
            return events;
        };
        const QList<ServerEvent> first = watch({}, "ready");
        QCOMPARE(first.first().type, "snapshot");
        VERIFY_CONTAINS(first[2].data, id);

        must(yard.api().remove(id).wait());
        const QList<ServerEvent> resumed = watch(first.last().id, "deleted");
        QCOMPARE(resumed.first().type, "resumed");
        VERIFY_CONTAINS(resumed[1].data, id);

        yard.killServer();
        QCOMPARE(watch(resumed[1].id, "ready").first().type, "snapshot");
    }
};

TY_TEST(ApiTest);

} // namespace ty::test

#include "ApiTest.moc"
