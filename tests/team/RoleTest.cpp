#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "models/wire/Wire.h"
#include "tests/support/Cloud.h"
#include "tests/support/Team.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>

namespace ty::test {

/// Every route, called by everyone. The job, the item and the viewer that a call is about are ada's, in vision.
class RoleTest : public QObject {
    Q_OBJECT

    struct Row {
        QString route;
        /// For each caller: `y` succeeds, `-` is 403, `?` is 404, `!` is 422, `=` is 409, and `u` is 401.
        QString outcomes;
        QString query;
        QString body;
    };

    // No token; a researcher of speech; then in vision a viewer, a researcher, the owner, an admin; the server's admin.
    static QStringList callers() { return {"", "dee", "vic", "bob", "ada", "pam", "cyd"}; }

    static QList<Row> jobRows()
    {
        QList<Row> rows{{"POST /jobs", "u!-yy-y", {}, "{name: {fresh}, project: vision, command: 'true'}"},
                        {"GET /jobs", "uyyyyyy"},
                        {"DELETE /jobs/{id}", "u?--yyy"},
                        {"POST /jobs/{id}/stop", "u?--yyy"},
                        {"POST /jobs/{id}/pause", "u?--==="}, // It has not started.
                        {"POST /jobs/{id}/activate", "u?--y--"},
                        {"POST /jobs/{id}/rerun", "u?--y--"},
                        {"POST /jobs/{id}/restore", "u?--yyy"},
                        // It answers with a refusal for each job. TeamTrashTest reads those.
                        {"POST /jobs/batch", "uyyyyyy", {}, "{action: stop, jobs: [{id}]}"},
                        {"PUT /jobs/{id}/curves/patterns", "u?--yyy", {}, "[]"},
                        {"GET /jobs/{id}/terminal", "u?--=--"}, // It has ended.
                        {"GET /jobs/{id}/files/content", "u?yyyyy", "path=output/model"},
                        {"GET /jobs/{id}/files/download", "u?yyyyy", "path=output"},
                        {"GET /links/{key}", "yyyyyyy"},
                        {"GET /jobs/{id}/logs/search", "u?yyyyy", "q=a"},
                        {"POST /groups/{id}/stop", "u?--yyy"},
                        {"POST /jobs/{id}/move", "u-----y", "to=top"},
                        {"PUT /jobs/{id}/urgent", "u-----y"},
                        {"DELETE /jobs/{id}/urgent", "u-----y"},
                        {"GET /free-name", "u!yyyyy", "name=a&project=vision"},
                        {"POST /snapshots", "uy-yy-y", {}, QString(1024, QChar(0))},
                        {"POST /imports", "u!-!!-!", "project=vision&origin=a", "no store"},
                        {"GET /jobs/{id}/diff", "u?yyyyy", "from={id}"},
                        {"GET /tools", "uyyyyyy"},
                        {"GET /viewers", "uyyyyyy"},
                        {"POST /viewers", "u?-yy-y", {}, "{jobs: [{id}], start: false}"},
                        {"GET /viewers/{id}", "u???y??"},
                        {"DELETE /viewers/{id}", "u???y??"},
                        {"POST /webhooks/test", "u!-yy-y", "project=vision", "url: 'http://127.0.0.1:9/'"},
                        {"GET /webhooks/key", "uyyyyyy"}};
        for (const char* part :
             {"", "/estimate", "/checkpoints", "/results", "/deliveries", "/export", "/template", "/footprint",
              "/events", "/metrics", "/curves", "/files", "/logs", "/logs/lines", "/watch"})
            rows << Row{QString("GET /jobs/{id}") + part, "u?yyyyy"};
        return rows;
    }

    static QList<Row> libraryRows()
    {
        QList<Row> rows{{"GET /library", "uyyyyyy"},
                        {"POST /environments/discover", "uy-yy-y"},
                        {"POST /data/test", "u!-yy-y", {}, "{project: vision, path: /usr}"},
                        {"GET /projects", "uyyyyyy"},
                        {"POST /projects", "u-----y", {}, "name: {fresh}"},
                        {"GET /projects/{name}", "u?yyyyy"},
                        {"PUT /projects/{name}", "u?----y", {}, "title: Sight"},
                        {"DELETE /projects/{name}", "u?----="}, // It holds jobs.
                        {"POST /projects/{name}/duplicate", "u?----y"},
                        {"GET /projects/{name}/uses", "u?yyyyy"},
                        {"GET /clusters", "uyyyyyy"},
                        {"POST /clusters", "u-----y", "dryRun=true", "{name: {fresh}, ssh: hpc}"},
                        // Past the right to ask, these fail for want of a Slurm cluster. OrderTest has one.
                        {"GET /cluster-status", "uyyyyyy"},
                        {"GET /clusters/{name}/status", "u?-?\?-?"},
                        {"POST /clusters/{name}/test", "u?-?\?-?"},
                        {"POST /clusters/{name}/answer", "u?-?\?-?"},
                        {"POST /queue/move", "u!-!!-!"},
                        {"POST /environments/{name}/build", "u!-==-=", "project=vision"}, // It is an image.
                        {"GET /ssh-hosts", "uy-yy-y"},
                        {"GET /kube-contexts", "u=-==-=", "kubeconfig=/"},
                        {"GET /clusters/{name}", "uyyyyyy"},
                        {"PUT /clusters/{name}", "u-----y", {}, "location: Here"},
                        {"DELETE /clusters/{name}", "u-----="},
                        {"POST /clusters/{name}/duplicate", "u-----!"},
                        {"GET /clusters/{name}/uses", "uyyyyyy"}};
        for (const QString kind : {"templates", "environments", "compute", "data", "credentials"}) {
            const bool isSecret = kind == "credentials";
            const char* toDuplicate = kind == "data" ? "u?-yy!y" : "u?-yyyy";
            const QString one = '/' + kind + "/{name}";
            const QString in = "project=vision";
            rows << Row{"GET /" + kind, "uyyyyyy"}
                 << Row{"POST /" + kind, kind == "data" ? "u!-yy!y" : "u!-yyyy", {}, itemDocument(kind, "{fresh}")}
                 << Row{"GET " + one, isSecret ? "u???y??" : "u?yyyyy", in}
                 << Row{"GET " + one + "/uses", isSecret ? "u???y??" : "u?yyyyy", in}
                 << Row{"PUT " + one, isSecret ? "u???y??" : "u?--yyy", in, itemDocument(kind, "{name}")}
                 << Row{"DELETE " + one, isSecret ? "u???y??" : "u?--yyy", in}
                 << Row{"POST " + one + "/duplicate", isSecret ? "u???y??" : toDuplicate, in};
        }
        return rows;
    }

    static QList<Row> serverRows()
    {
        QList<Row> rows{{"POST /queue/resume", "u-----y"},
                        {"POST /queue/pause", "u-----y"},
                        {"PUT /queue/policy", "u-----y", {}, "preemption: false"},
                        {"PUT /nodes/{name}/gpus/{index}", "u-----y", {}, "mode: normal"},
                        {"GET /disk", "u-----y"},
                        {"PUT /disk/folder", "u-----!", "path=relative"},
                        {"POST /disk/clean-up", "u-----y", {}, "jobs: []"},
                        {"POST /tokens", "uyyyyyy", {}, "name: {fresh}"},
                        {"DELETE /tokens/{name}", "u---y-y", "member=ada"},
                        {"GET /audit", "u-----y"},
                        {"POST /server/backup", "u-----=", "path=/absent/copy"},
                        {"GET /server/backup", "u-----?", "path=/absent/copy"},
                        {"POST /sign-in", "yyyyyyy", {}, "{name: vic, password: {vic}}"},
                        {"POST /sign-out", "uyyyyyy"},
                        {"PUT /password", "uyyyyyy", {}, "{current: {password}, password: {password}}"},
                        {"GET /members", "u-----y"},
                        {"POST /members", "u-----y", {}, "name: {fresh}"},
                        {"GET /members/{name}", "u-----y"},
                        {"PATCH /members/{name}", "u-----y", {}, "urgent: true"},
                        {"POST /members/{name}/reset-password", "u-----y"},
                        {"GET /paths", "uy-yy-y"},
                        {"PUT /paths/content", "uy-yy-y", "path=~/note", "text"}};
        for (const char* scope : {"projects", "members"})
            rows << Row{QString("PUT /quotas/%1/{name}").arg(scope), "u-----y", {}, "jobs: 9"}
                 << Row{QString("DELETE /quotas/%1/{name}").arg(scope), "u-----y"};
        for (const char* path :
             {"/queue", "/quotas", "/nodes", "/usage", "/tokens", "/server", "/watch", "/openapi.yaml"})
            rows << Row{QString("GET ") + path, "uyyyyyy"};
        return rows << Row{"POST /server/stop", "u-----="} /* That is for root. */;
    }

    static QList<Row> cloudRows()
    {
        const QString in = "/v2/{project}";
        const QString job = in + "/training-jobs/{id}";
        const QString algorithm = "{\"metadata\": {\"name\": \"{fresh}\"}, \"job_config\": {\"command\": \"true\"}}";
        const QString vision = "project=vision";
        QList<Row> rows{
            {"POST /v3/auth/tokens",
             "yyyyyyy",
             {},
             "{\"auth\": {\"identity\": {\"password\": {\"user\": {\"name\": \"vic\", \"password\": \"{vic}\"}}}}}"},
            {"POST " + in + "/algorithms", "u?-yyyy", {}, algorithm},
            {"PUT " + in + "/algorithms/{id}", "u?--yyy", {}, algorithm},
            {"DELETE " + in + "/algorithms/{id}", "u?--yyy"},
            {"POST " + in + "/training-jobs",
             "u?-yy-y",
             {},
             "{\"metadata\": {\"name\": \"a\"}, \"algorithm\": {\"command\": \"true\"}, \"spec\": {\"resource\": "
             "{\"flavor_id\": \"small\"}}}"},
            {"POST " + in + "/training-job-searches", "u?yyyyy"},
            {"PUT " + job, "u?--yyy", {}, "{\"description\": \"\"}"},
            {"DELETE " + job, "u?--yyy"},
            {"POST " + job + "/actions", "u?--yyy", {}, "{\"action_type\": \"terminate\"}"},
            {"POST /v2/training/jobs", "u!-yy-y", vision,
             "{\"name\": \"a\", \"template\": \"llm-finetuning\", \"datasetConfig\": {\"datasetUrl\": \"/usr\"}}"},
            {"GET /v2/training/jobs", "uyyyyyy"},
            {"GET /v2/training/jobs/{id}", "u?yyyyy", "includeLogs=true"},
            {"GET /v2/training/jobs/{id}/checkpoints", "u?yyyyy"},
            {"POST /v2/training/jobs/{id}/cancel", "u?--yyy"},
            {"POST /v2/training/jobs/{id}/pause", "u?--==="},
            {"POST /v2/training/jobs/{id}/resume", "u?--==="},
            {"POST /v2/training/datasets", "u!-yyyy", vision,
             "{\"name\": \"a\", \"dataUrl\": \"http://127.0.0.1:9/a\"}"}};
        for (const char* part : {"/training-job-flavors", "/training-job-engines", "/job/training-job-engines",
                                 "/algorithms", "/algorithms/{id}"})
            rows << Row{"GET " + in + part, "u?yyyyy"};
        for (const char* part :
             {"", "/events", "/tasks/{task}/logs/preview", "/tasks/{task}/logs/url", "/metrics/{task}"})
            rows << Row{"GET " + job + part, "u?yyyyy"};
        return rows;
    }

    static bool isCloudRoute(const QString& route) { return route.contains(" /v2/") || route.contains(" /v3/"); }

    static QString itemDocument(const QString& kind, const QString& name)
    {
        const QHash<QString, QString> keys{{"templates", "command: 'true'"},
                                           {"environments", "image: busybox"},
                                           {"compute", "cpus: 1"},
                                           {"data", "path: /usr"},
                                           {"credentials", "secret: s3cret"}};
        return "{name: " + name + ", project: vision, " + keys[kind] + '}';
    }

    QString fresh() { return QString("hush-%1").arg(++m_count); }

    /// What a call is about is made anew if the call may use it up.
    QString subjectOf(Team& team, const QString& route)
    {
        const QString collection = isCloudRoute(route)
                                       ? route.section('/', 3, 3).remove("training-").replace("algorithms", "templates")
                                       : route.section('/', 1, 1);
        if (collection == "links")
            return Cloud(team.url(), {{"X-Auth-Token", team["ada"].locator().remote->token.toUtf8()}})
                .expect(200, "GET /v2/vision/training-jobs/" + m_ended + "/tasks/worker-0/logs/url")["obs_url"]
                .section('/', -1);
        if (collection == "jobs" && (route.endsWith("/activate") || route.endsWith("/rerun")))
            return must(team["ada"].stop(team.submit("ada", "true").id).wait()).id;
        if (route.endsWith("/restore"))
            return must(team["ada"].apply({JobAction::Delete, {team.submit("ada", "true").id}}).wait()).ids.value(0);
        if (collection == "jobs")
            return route.startsWith("GET") ? m_ended : team.submit("ada", "true", "name: " + fresh()).id;
        if (collection == "groups")
            return team.submit("ada", "true", "sweep: {a: [1, 2]}").group;
        if (collection == "viewers")
            return route.endsWith('}') ? must(team["ada"].openViewer({.jobs = {m_ended}, .start = false}).wait()).id
                                       : m_ended;
        if (collection == "tokens")
            return must(team["ada"].createToken({fresh()}).wait()).name;
        if (collection == "nodes")
            return must(team["ada"].serverInfo().wait()).machine.name;
        if (const QHash<QString, QString> fixed{
                {"projects", "vision"}, {"clusters", "local"}, {"members", "sam"}, {"quotas", "*"}};
            fixed.contains(collection))
            return fixed[collection];
        if (!route.contains("{name}") && !route.contains("{id}"))
            return {};
        const QString name = fresh();
        must(team.call("ada", {"POST", '/' + collection, {}, itemDocument(collection, name).toUtf8()}));
        return name;
    }

    std::pair<int, QByteArray> request(Team& team, const Row& row, const QString& caller)
    {
        const QString subject = subjectOf(team, row.route);
        const auto filled = [&](QString text) {
            return text.replace("{id}", subject)
                .replace("{name}", subject)
                .replace("{index}", "0")
                .replace("{key}", subject)
                .replace("{project}", "vision")
                .replace("{task}", "worker-0")
                .replace("{fresh}", QString("new-%1").arg(++m_count))
                .replace("{vic}", team.passwordOf("vic"))
                .replace("{password}", team.passwordOf(caller));
        };
        QNetworkRequest addressed(team.url() + (isCloudRoute(row.route) ? "" : "/api/v1")
                                  + filled(row.route.section(' ', 1)) + '?' + filled(row.query));
        addressed.setHeader(QNetworkRequest::ContentTypeHeader, "application/yaml");
        if (!caller.isEmpty()) {
            const QString token = row.route == "POST /sign-out"
                                      ? must(team[caller].signIn({caller, team.passwordOf(caller)}).wait()).secret
                                      : team[caller].locator().remote->token;
            const bool isModelArts = row.route.contains("{project}");
            addressed.setRawHeader(isModelArts ? "X-Auth-Token" : "Authorization",
                                   (isModelArts ? "" : "Bearer ") + token.toUtf8());
        }
        const std::unique_ptr<QNetworkReply> reply(
            m_network.sendCustomRequest(addressed, row.route.section(' ', 0, 0).toUtf8(), filled(row.body).toUtf8()));
        reply->ignoreSslErrors();
        const QByteArray lastOfStream = row.route == "GET /watch" ? "event: ready" : "event: job";
        QByteArray body;
        WAIT_UNTIL((body += reply->readAll()).contains(row.route.endsWith("/watch") ? lastOfStream : "\xff")
                   || reply->isFinished());
        return {reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(), body};
    }

    QNetworkAccessManager m_network;
    QString m_ended;
    int m_count = 0;

private slots:
    void theTableHasEveryRoute()
    {
        QStringList described; // ReferenceTest holds this file against the server's routes.
        for (const DocumentNode& path :
             must(parseDocument(readFile(sourcePath("resources/openapi.yaml")))).value("paths").children) {
            for (const DocumentNode& operation : path.children)
                described << operation.key.toUpper() + ' ' + path.key;
        }
        for (const server::Dialect* dialect : {&server::modelarts::dialect(), &server::tensorone::dialect()}) {
            for (const server::Route& route : dialect->routes)
                described << route.method + ' ' + dialect->root + route.path;
        }
        QStringList tried;
        for (const Row& row : cloudRows() + jobRows() + libraryRows() + serverRows())
            tried << row.route;
        described.sort();
        tried.sort();
        QCOMPARE(tried, described);
    }

    void everyRouteGivesEachCallerTheirDue()
    {
        Team team(Yard::oneGpu);
        m_network.setProxy(QNetworkProxy::NoProxy);
        team.add("dee", "speech: researcher");
        team.add("vic", "vision: viewer", false);
        team.add("bob", "vision: researcher");
        team.add("ada", "vision: researcher");
        team.add("pam", "vision: admin", false);
        team.add("cyd", "'*': admin");
        team.add("sam", "", false);
        m_ended = team.yard().waitForEnd(team.submit("ada", "echo a >$TRAINYARD_OUTPUT_DIR/model", "name: hush").id).id;
        team.yard().waitFor(team.submit("ada", "sleep 600", "name: hush-running\ncompute: {gpus: 1}").id,
                            JobStatus::Running);
        must(team["cyd"].setQueuePaused({}, true).wait());
        must(team["cyd"].setQuota({}, {.name = "vision", .jobs = 99}).wait());

        const QMap<int, QChar> signs{{401, 'u'}, {403, '-'}, {404, '?'}, {409, '='}, {422, '!'}};
        QStringList errors;
        QJsonArray answers;
        for (const Row& row : cloudRows() + jobRows() + libraryRows() + serverRows()) {
            QString outcomes;
            for (const QString& caller : callers()) {
                const auto [status, body] = request(team, row, caller);
                outcomes += status / 100 == 2 ? QChar('y') : signs.value(status, 'E');
                if (outcomes.back() != row.outcomes[outcomes.size() - 1])
                    errors
                        << QString("%1 as %2: %3 %4").arg(row.route, caller, QString::number(status), body.left(200));
                if (caller == "dee" && status / 100 == 2
                    && QString(body).contains(QRegularExpression("hush|\"vision\"|\"ada\"")))
                    errors << row.route + " tells another project: " + body.left(600);
                if (const QJsonDocument json = QJsonDocument::fromJson(body);
                    json.isObject() && !isCloudRoute(row.route) && (caller == "cyd" || caller == "dee"))
                    answers << QJsonObject{{"method", row.route.section(' ', 0, 0).toLower()},
                                           {"path", row.route.section(' ', 1)},
                                           {"status", QString::number(status)},
                                           {"body", json.object()}};
            }
        }
        QVERIFY2(errors.isEmpty(), qUtf8Printable('\n' + errors.join('\n')));
        const Outcome described = team.yard().execute(
            "/usr/bin/python3",
            {sourcePath("tests/support/scripts/check_openapi.py"), sourcePath("resources/openapi.yaml")},
            QJsonDocument(answers).toJson());
        QVERIFY2(described.exitCode == 0, qUtf8Printable(described.errors.left(2500)));
    }
};

TY_TEST(RoleTest);

} // namespace ty::test

#include "RoleTest.moc"
