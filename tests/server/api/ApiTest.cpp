#include "models/document/Document.h"
#include "tests/support/Web.h"
#include "tests/support/Yard.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpServer>
#include <QTcpSocket>

namespace ty::test {

class ApiTest : public QObject {
    Q_OBJECT

private slots:
    void everyRouteNeedsTheToken()
    {
        Yard yard;
        const QString id = yard.waitFor(yard.start("sleep 600").id, JobStatus::Running).id;
        const DocumentNode openApi = must(parseDocument(readFile(sourcePath("resources/openapi.yaml"))));
        int routes = 0;
        for (const DocumentNode& path : openApi.value("paths").children) {
            for (const DocumentNode& operation : path.children) {
                const QString line =
                    operation.key.toUpper() + ' '
                    + QString(path.key).replace("{id}", id).replace("{name}", "a").replace("{index}", "0");
                if (line == "POST /sign-in") {
                    QCOMPARE(statusOf(callRaw(yard, line, "{name: a, password: b}", "")), 409);
                    continue;
                }
                if (line == "GET /links/{key}") {
                    QCOMPARE(statusOf(callRaw(yard, line, {}, "")), 403);
                    continue;
                }
                for (const char* headers : {"", "Authorization: Bearer wrong\r\n", "Authorization: Bearer \r\n"})
                    QCOMPARE(statusOf(callRaw(yard, line, {}, headers)), 401);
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
        const QString trainctl = programPath("trainctl");
        const Outcome outcome = yard.execute(
            "sh", {"-c", "for i in 1 2 3 4 5 6; do \"$0\" server start --json | grep pid & done; wait", trainctl});
        const QByteArrayList lines = outcome.output.trimmed().replace(" ", "").split('\n');
        QCOMPARE(lines, QByteArrayList(6, lines.first()));

        const Outcome second = yard.execute(programPath("trainyard-server"), {});
        QCOMPARE(second.exitCode, 1);
        VERIFY_CONTAINS(second.errors, "A server is already running");
    }

    void badRequestsGetProblemsThatNameTheFault()
    {
        Yard yard;
        const QString job = "/jobs/" + yard.run("true").id;
        const QList<std::tuple<QByteArray, int, QString>> cases{
            {callRaw(yard, "POST /jobs", "{\"name\": "), 400, "not valid YAML or JSON"},
            {callRaw(yard, "POST /jobs", QByteArray(2 * MiB, ' ')), 413, "1 MiB"},
            {callRaw(yard, "POST /jobs", "name: job-1\ncommand: x"), 409, "\"field\":\"name\""},
            {callRaw(yard, "POST /jobs?dryrun=1", "name: a\ncommand: x"), 422, "dryRun"},
            {callRaw(yard, "POST /snapshots", "not a tar file"), 422, "could not be unpacked"},
            {callRaw(yard, "GET /jobs?limit=ten"), 422, "\"field\":\"limit\""},
            {callRaw(yard, "GET /jobs?status=runing"), 422, "running"},
            {callRaw(yard, "GET /jobs/..%2F..%2Fserver.json"), 404, "no route"},
            {callRaw(yard, "GET /jobs/j-000000000000"), 404, "no job"},
            {callRaw(yard, "GET " + job + "/logs?task=../x"), 422, "worker-0"},
            {callRaw(yard, "GET " + job + "/logs?attempt=2"), 422, "1 attempt"},
            {callRaw(yard, "POST " + job + "/stop"), 409, "already ended"},
            {callRaw(yard, "PUT /jobs"), 405, "Allow: POST, GET"},
            {exchangeRaw(yard, "nonsense\r\n\r\n"), 400, "not valid HTTP"},
        };
        for (const auto& [answer, status, text] : cases) {
            VERIFY_CONTAINS(answer, text);
            VERIFY_CONTAINS(answer, "application/problem+json");
            QCOMPARE(statusOf(answer), status);
        }
        QCOMPARE(yard.jobs().size(), 1);
    }

    void anArchiveCannotWriteOutsideItsSnapshot()
    {
        Yard yard;
        yard.write("evil");
        QCOMPARE(yard.execute("tar", {"-cPf", "evil.tar", "--transform", "s,^,../../../,", "evil"}).exitCode, 0);
        VERIFY_CONTAINS(refusalOf(yard.api().uploadSnapshot(LocalPath{yard.path("evil.tar")}).wait()), "leads outside");
        QVERIFY(!QFileInfo::exists(yard.home() + "/evil"));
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
