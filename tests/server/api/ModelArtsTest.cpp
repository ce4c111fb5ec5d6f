#include "tests/support/Cloud.h"
#include "tests/support/Testing.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QFileInfo>
#include <QMessageAuthenticationCode>
#include <QUuid>

namespace ty::test {

class ModelArtsTest : public QObject {
    Q_OBJECT

    /// The bucket `lab`, with a script that prints its arguments, and the flavor `tiny`.
    static void furnish(Yard& yard)
    {
        yard.write("lab/code/echo.py", "import sys; print(*sys.argv[1:])");
        yard.write("lab/in/a.txt", "input");
        yard.add("data", "{name: lab, path: " + yard.path("lab") + '}');
        yard.add("compute", "{name: tiny, cpus: 0.01}");
    }

    static QString jobWith(const QString& algorithm, const QString& resource = {}, const QString& spec = {})
    {
        return "{'kind': 'job', 'metadata': {'name': 'run', 'user_name': 'a'}, 'algorithm': {" + algorithm
               + "}, 'spec': {'resource': {'flavor_id': 'tiny'" + resource + '}' + spec + "}}";
    }

    static QString algorithmWith(const QString& config, const QString& more = {})
    {
        return "{'metadata': {'name': 'echo'}, 'job_config': {'code_dir': '/lab/code/', 'boot_file': "
               "'/lab/code/echo.py'"
               + config + '}' + more + '}';
    }

    static QString logOf(Yard& yard, const CloudReply& job) { return yard.completedLog(job["metadata.id"]).trimmed(); }

    static void verifyMetricsAndEvents(Cloud& cloud, const QString& job)
    {
        const CloudReply metrics = cloud.expect(200, "GET " + job + "/metrics/worker-0");
        QVERIFY2(metrics["metrics.1.metric"] == "memUsage" && metrics.at("metrics.1.value.0").toDouble() > 0,
                 metrics.body);
        QCOMPARE(metrics["metrics.2.metric"] + metrics["metrics.2.value.0"] + metrics["metrics.5.metric"],
                 "gpuUtil-1npuMemUsage");
        const CloudReply events =
            cloud.expect(200, "GET " + job + "/events?pattern=exported&level=Info&limit=1&offset=1");
        QCOMPARE(events["total"] + events["events.1"], "2absent");
        QCOMPARE(cloud.expect(200, "GET " + job + "/events?end_time=1000")["total"], "0");
    }

    static void signIn(Yard& yard, Cloud& cloud)
    {
        const QString url = must(yard.locator().find()).url;
        cloud.base = url;
        const CloudReply token = cloud.expect(201, "POST /v3/auth/tokens",
                                              "{'auth': {'identity': {'methods': ['password'], 'password': {'user': "
                                              "{'name': 'me', 'domain': {'name': 'x'}, 'password': '"
                                                  + must(yard.api().createToken({"script"}).wait()).secret
                                                  + "'}}}, 'scope': {'project': {'name': 'default'}}}}");
        cloud.headers = {{"X-Auth-Token", token.headers["x-subject-token"]}};
        cloud.base = url + "/v2/" + token["token.project.id"];
    }

private slots:
    void aRealTrainingIsWalkedFromTheTokenToItsDeletion()
    {
        Yard yard;
        for (const QString file : {"fashion-mnist/train.py", "shared/fashion.py"})
            yard.write("lab/código/" + file.section('/', 1), readFile(sourcePath("resources/templates/" + file)));
        yard.add("data", "{name: lab, path: " + yard.path("lab") + '}');
        Cloud cloud({}, {});
        signIn(yard, cloud);

        const CloudReply flavors = cloud.expect(200, "GET /training-job-flavors?flavor_type=CPU");
        QCOMPARE(flavors["flavors.0.flavor_id"] + flavors["flavors.0.flavor_info.cpu.core_num"], "small1");
        QCOMPARE(cloud.expect(200, "GET /training-job-flavors?flavor_type=GPU")["total_count"], "0");
        const CloudReply engines = cloud.expect(200, "GET /job/training-job-engines");
        QCOMPARE(engines["items.1.engine_id"], "system-python");

        const CloudReply algorithm = cloud.expect(
            201, "POST /algorithms",
            "{'metadata': {'name': 'fashion'}, 'job_config': {'code_dir': '/lab/código/', 'boot_file': "
            "'obs://lab/código/train.py', "
            "'engine': {'engine_name': '"
                + engines["items.1.engine_name"] + "', 'engine_version': '" + engines["items.1.engine_version"]
                + "'}, 'inputs': [{'name': 'data'}], 'outputs': [{'name': 'output'}], "
                  "'parameters': [{'name': 'epochs', 'value': '15', 'constraint': {'type': 'Integer'}}]}}");
        QCOMPARE(algorithm["job_config.code_tree"],
                 "{'children':[{'name':'fashion.py'},{'name':'train.py'}],'name':'código'}");
        QVERIFY(!QUuid::fromString(algorithm["metadata.id"]).isNull());

        const CloudReply created = cloud.expect(
            201, "POST /training-jobs",
            "{'kind': 'job', 'metadata': {'name': 'fashion'}, 'algorithm': {'id': '" + algorithm["metadata.id"]
                + "', 'parameters': [{'name': 'epochs', 'value': '1'}], 'environments': {'OMP_NUM_THREADS': '1'}, "
                  "'inputs': [{'name': 'data', 'remote': {'obs': {'obs_url': '/fashion-mnist/'}}}], "
                  "'outputs': [{'name': 'output', 'remote': {'obs': {'obs_url': 'obs://lab/runs/one/'}}}]}, "
                  "'spec': {'resource': {'flavor_id': 'small', 'node_count': 1}, 'log_export_path': {'obs_url': "
                  "'/lab/logs/'}}}");
        const QString id = created["metadata.id"];
        const QString job = "/training-jobs/" + id;
        const CloudReply done = cloud.poll(job, "status.phase", "Completed");
        QCOMPARE(done["status.tasks"] + done["status.node_count_metrics.1.1"] + done["algorithm.name"],
                 "['worker-0']1fashion");
        QCOMPARE(done["algorithm.outputs.0.remote.obs.obs_url"] + done["algorithm.outputs.0.period"],
                 "obs://lab/runs/one/30");
        QCOMPARE(done["algorithm.parameters.0.constraint.type"] + done["algorithm.parameters.1"], "Integerabsent");
        VERIFY_CONTAINS(done["algorithm.inputs.0.local_dir"], "/jobs/" + id + "/data/data/fashion-mnist");
        QVERIFY(QFileInfo(yard.path("lab/runs/one/model.npz")).size() > 100'000);

        const QByteArray log = yard.log(id);
        QVERIFY2(log.contains("Test accuracy 8"), log);
        QCOMPARE(readFile(yard.path("lab/logs/" + id + "/attempt-1-worker-0.log")), log);
        QCOMPARE(cloud.expect(200, "GET " + job + "/tasks/worker-0/logs/preview")["content"], log);
        Cloud browser({}, {});
        const QString link = cloud.expect(200, "GET " + job + "/tasks/worker-0/logs/url")["obs_url"];
        const CloudReply opened = browser.expect(200, "GET " + link);
        QCOMPARE(opened.body + opened.headers["content-type"], log + "text/plain; charset=utf-8");
        browser.expect(422, "GET " + link + "?task=other");
        cloud.headers["Content-Type"] = "application/octet-stream";
        VERIFY_CONTAINS(
            browser.expect(200, "GET " + cloud.expect(200, "GET " + job + "/tasks/worker-0/logs/url")["obs_url"])
                .headers["content-disposition"],
            id + "-worker-0.log");

        verifyMetricsAndEvents(cloud, job);

        cloud.expect(202, "DELETE " + job);
        cloud.expect(404, "GET " + job);
        browser.expect(404, "GET " + link);
        QVERIFY(QFile::exists(yard.path("lab/runs/one/model.npz")));
    }

    void anAlgorithmsConstraintsHold()
    {
        Yard yard;
        furnish(yard);
        Cloud cloud = Cloud::modelArts(yard);
        const QString id = cloud.expect(
            201, "POST /algorithms",
            algorithmWith(
                ", 'parameters': [{'name': 'amp', 'value': 'False', 'constraint': {'type': 'Boolean'}}, "
                "{'name': 'lr', 'value': '0.1', 'constraint': {'type': 'Float', 'valid_type': 'Range', 'valid_range': "
                "['0', '1']}}, "
                "{'name': 'depth', 'value': '18', 'constraint': {'type': 'Integer', 'valid_type': 'Choice', "
                "'valid_range': ['18', '50']}}, "
                "{'name': 'seed', 'value': '7', 'constraint': {'type': 'Integer', 'editable': false}}, "
                "{'name': 'key', 'value': '', 'constraint': {'type': 'String', 'required': true, 'sensitive': true}}]",
                ", 'resource_requirements': [{'key': 'host_distributed_mode', 'operator': 'in', 'values': "
                "['singular']}]"))["metadata.id"];
        const CloudReply shown = cloud.expect(200, "GET /algorithms/" + id);
        QCOMPARE(shown["job_config.parameters.0.constraint.type"]
                     + shown["job_config.parameters.0.constraint.valid_type"],
                 "BooleanNone");
        QCOMPARE(shown["job_config.parameters.2.constraint.type"]
                     + shown["job_config.parameters.2.constraint.valid_range"],
                 "Integer['18','50']");

        const auto submit = [&](const QString& parameter, const QString& resource = {}) {
            return cloud.send(
                "POST /training-jobs",
                jobWith("'id': '" + id + "', 'parameters': [{'name': 'key', 'value': 'sesame'}" + parameter + ']',
                        resource));
        };
        const CloudReply job = submit({});
        QCOMPARE(logOf(yard, job), "--amp=False --lr=0.1 --depth=18 --seed=7 --key=********");
        QVERIFY(!job.body.contains("sesame"));
        for (const auto& [name, value, cause] : {std::tuple("amp", "maybe", "not a choice"),
                                                 {"lr", "2", "out of range"},
                                                 {"depth", "34", "not a choice"},
                                                 {"seed", "8", "fixes this"},
                                                 {"other", "1", "no such parameter"}}) {
            const CloudReply refusal = submit(QString(", {'name': '%1', 'value': '%2'}").arg(name, value));
            VERIFY_CONTAINS(
                refusal.summary(),
                QString("400 {\"error_code\":\"Trainyard.invalid\",\"error_msg\":\"algorithm.parameters.%1: ")
                    .arg(name));
            VERIFY_CONTAINS(refusal.summary(), cause);
        }
        VERIFY_CONTAINS(cloud.expect(400, "POST /training-jobs", jobWith("'id': '" + id + '\''))["error_msg"],
                        "algorithm.parameters.key");
        VERIFY_CONTAINS(submit({}, ", 'node_count': 2")["error_msg"], "allow only singular");
        QCOMPARE(yard.jobs().size(), 1);
    }

    void algorithmsAreTemplatesThatKeepTheirIds()
    {
        Yard yard;
        furnish(yard);
        Cloud cloud = Cloud::modelArts(yard);
        const QString closed = cloud.expect(201, "POST /algorithms", algorithmWith({}))["metadata.id"];
        QCOMPARE(cloud.expect(201, "POST /algorithms", algorithmWith({}))["metadata.name"], "echo-2");
        const QString job = jobWith("'id': '" + closed + "', 'parameters': [{'name': 'x', 'value': 'a b'}]");
        VERIFY_CONTAINS(cloud.expect(400, "POST /training-jobs", job)["error_msg"], "no such parameter");

        cloud.expect(201, "PUT /algorithms/" + closed,
                     algorithmWith(", 'parameters_customization': true").replace("'echo'", "'open'"));
        QCOMPARE(logOf(yard, cloud.expect(201, "POST /training-jobs", job)), "--x=a b");
        QCOMPARE(yard.log(yard.waitForEnd(yard.submit("name: own\ntemplate: open\nparameters: {y: 1}").id).id),
                 "--y=1\n");
        const CloudReply page = cloud.expect(200, "GET /algorithms?offset=1&limit=1");
        QCOMPARE(page["count"] + page["items.0.metadata.id"] + page["items.0.metadata.name"], '1' + closed + "open");
        QCOMPARE(cloud.expect(200, "GET /algorithms?searches=name:ECHO")["total"], "1");

        cloud.expect(202, "DELETE /algorithms/" + closed);
        cloud.expect(404, "GET /algorithms/" + closed);
        QCOMPARE(cloud.expect(200, "POST /training-job-searches")["items.1.algorithm.id"], closed);
    }

    void severalNodesMakeADistributedJobUpToTheFlavorsMost()
    {
        Yard yard(Yard::twoGpus);
        furnish(yard);
        yard.add("compute", "{name: card, cpus: 0.01, gpus: 1}");
        Cloud cloud = Cloud::modelArts(yard);
        const QString two =
            jobWith(
                "'code_dir': '/lab/code', 'command': 'cd / && python3 ${MA_JOB_DIR}/code/echo.py $RANK/$MA_NUM_HOSTS', "
                "'inputs': [{'name': 'in', 'remote': {'obs': {'obs_url': '/lab/in/'}}}]",
                ", 'node_count': 2")
                .replace("tiny", "card");
        const QString job = "/training-jobs/" + cloud.expect(201, "POST /training-jobs", two)["metadata.id"];
        const CloudReply done = cloud.poll(job, "status.phase", "Completed");
        QCOMPARE(done["status.tasks"] + done["spec.resource.flavor_detail.flavor_info.max_num"],
                 "['worker-0','worker-1']2");
        VERIFY_CONTAINS(done["algorithm.command"], "${MA_JOB_DIR}");
        QCOMPARE(cloud.expect(200, "GET " + job + "/tasks/worker-1/logs/preview")["content"],
                 "1/2 --in=" + done["algorithm.inputs.0.local_dir"] + '\n');
        VERIFY_CONTAINS(
            cloud.expect(400, "POST /training-jobs", QString(two).replace("'node_count'", "'nodes'"))["error_msg"],
            "spec.resource.nodes: This field is not known");
        cloud.expect(404, "GET " + job + "/metrics/worker-2");
        QCOMPARE(cloud.expect(400, "POST /training-jobs", QString(two).replace("': 2", "': 3"))["error_msg"],
                 "spec.resource.node_count: The max_num of the flavor “card” is 2.");
    }

    void theVendorsJobFolderIsThere()
    {
        Yard yard;
        furnish(yard);
        Cloud cloud = Cloud::modelArts(yard);
        const QString folder = "/home/ma-user/modelarts/user-job-dir";
        for (const QString& program : {"'command': 'python3 " + folder + "/code/echo.py'",
                                       "'working_dir': '" + folder + "', 'command': 'python3 code/echo.py'",
                                       "'working_dir': '" + folder + "', 'boot_file': '/lab/code/echo.py'"})
            QCOMPARE(
                logOf(yard, cloud.expect(
                                201, "POST /training-jobs",
                                jobWith(program
                                        + ", 'code_dir': '/lab/code/', 'parameters': [{'name': 'a', 'value': '1'}]"))),
                "--a=1");
    }

    void jobsAreSearchedDescribedTerminatedAndDeleted()
    {
        Yard yard;
        furnish(yard);
        yard.add("projects", "name: other");
        const Job elsewhere = yard.run("true", "project: other");
        const Job big = yard.run("python3 -c 'print(\"é\" * 3_000_000 + \"end\")'", "name: from-the-console");
        Cloud cloud = Cloud::modelArts(yard);
        QStringList jobs;
        for (int i = 0; i < 2; ++i)
            jobs << "/training-jobs/"
                        + cloud.expect(201, "POST /training-jobs", jobWith("'command': 'sleep 600'"))["metadata.id"];
        const auto names = [&cloud](const QString& search) {
            const CloudReply found = cloud.expect(200, "POST /training-job-searches", '{' + search + '}');
            QStringList all{found["total"]};
            for (int i = 0; i < found.at("count").toInt(); ++i)
                all << found[QString("items.%1.metadata.name").arg(i)];
            return all.join(' ');
        };
        QCOMPARE(names("'filters': [{'key': 'name', 'operator': 'like', 'value': ['']}, {'key': 'kind', 'operator': "
                       "'in', 'value': []}, "
                       "{'key': 'create_time', 'operator': 'between', 'value': ['', '']}]"),
                 "3 run-2 run from-the-console");
        QCOMPARE(names("'offset': 1, 'limit': 2, 'order': 'asc'"), "3 run-2");
        QCOMPARE(names("'filters': [{'key': 'phase', 'operator': 'not', 'value': ['Completed']}, {'key': 'name', "
                       "'operator': 'like', 'value': ['-']}]"),
                 "1 run-2");
        QCOMPARE(names(QString("'filters': [{'key': 'create_time', 'operator': 'between', 'value': ['', '%1']}]")
                           .arg(toEpochMs(big.createdAt))),
                 "1 from-the-console");
        cloud.expect(404, "GET /training-jobs/" + elsewhere.id);
        const CloudReply preview = cloud.expect(200, "GET /training-jobs/" + big.id + "/tasks/worker-0/logs/preview");
        QCOMPARE(preview["full_size"] + ' ' + preview["current_size"] + preview["content"].left(1)
                     + preview["content"].right(4),
                 "6000004 5000000éend\n");

        cloud.poll(jobs[0], "status.phase", "Running");
        QCOMPARE(cloud.expect(200, "PUT " + jobs[0], "{'description': '<b>new'}").body, "");
        cloud.expect(400, "PUT " + jobs[0], "{'descripton': 'x'}");
        QCOMPARE(cloud.expect(202, "POST " + jobs[0] + "/actions", "{'action_type': 'terminate'}")["status.phase"],
                 "Terminating");
        QCOMPARE(cloud.poll(jobs[0], "status.phase", "Terminated")["metadata.description"], "<b>new");
        VERIFY_CONTAINS(cloud.expect(400, "POST " + jobs[0] + "/actions", "{'action_type': 'terminate'}")["error_msg"],
                        "already ended");
        cloud.poll(jobs[1], "status.phase", "Running");
        cloud.expect(202, "DELETE " + jobs[1]);
        QCOMPARE(names({}), "2 run from-the-console");
    }

    void anAccessKeySignsUntilItIsRevoked()
    {
        Yard yard;
        const QStringList key = QString(yard.trainctl({"token", "create", "sdk", "--access-key"}).output).split('\n');
        const QByteArray id = key[0].section("ACCESS_KEY_ID=", 1).toUtf8();
        const QByteArray secret = key[1].section("SECRET_ACCESS_KEY=", 1).toUtf8();
        VERIFY_CONTAINS(yard.trainctl({"token", "list"}).output, id);
        yard.killServer();
        QCOMPARE(yard.execute("grep", {"-rl", secret, yard.locator().data.path}).output, "");

        Cloud cloud = Cloud::modelArts(yard);
        const auto search = [&](const QByteArray& signer, int secondsAgo, const QString& sent = "{}") {
            const auto digest = [](const QByteArray& text) {
                return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex();
            };
            const QByteArray date =
                QDateTime::currentDateTimeUtc().addSecs(-secondsAgo).toString("yyyyMMdd'T'HHmmss'Z'").toUtf8();
            const QByteArray text = "SDK-HMAC-SHA256\n" + date + '\n'
                                    + digest("POST\n/v2/default/training-job-searches/\n\nx-sdk-date:" + date
                                             + "\n\nx-sdk-date\n" + digest("{}"));
            cloud.headers = {
                {"X-Sdk-Date", date},
                {"Authorization",
                 "SDK-HMAC-SHA256 Access=" + id + ", SignedHeaders=x-sdk-date, Signature="
                     + QMessageAuthenticationCode::hash(text, signer, QCryptographicHash::Sha256).toHex()}};
            return cloud.send("POST /training-job-searches", sent).summary();
        };
        VERIFY_CONTAINS(search(secret, 0), "200 ");
        VERIFY_CONTAINS(search(secret + 'x', 0),
                        "401 {\"error_code\":\"Trainyard.unauthorized\",\"error_msg\":\"The signature is wrong.");
        VERIFY_CONTAINS(search(secret, 0, "{'limit': 1}"), "signature is wrong");
        VERIFY_CONTAINS(search(secret, 1000), "stale");
        must(yard.api().revokeToken("sdk", {}).wait());
        VERIFY_CONTAINS(search(secret, 0), "unknown or revoked");
    }

    void aScriptThatChangesItsInputLeavesTheOriginal()
    {
        Yard yard;
        writeFile(yard.home() + "/sets/pets/labels", "cat\n");
        furnish(yard);
        yard.add("data", "{name: sets, path: ~/sets}");
        yard.write("edit.sh", "cd ${1#*=}; echo dog >>labels; cat labels");
        Cloud cloud = Cloud::modelArts(yard);
        cloud.expect(201, "POST /training-jobs",
                     jobWith("'command': 'bash " + yard.path("edit.sh")
                             + "', 'inputs': [{'name': 'in', 'remote': {'obs': {'obs_url': '/sets/pets/'}}}]"));
        QCOMPARE(yard.completedLog(yard.jobs().first().id), "cat\ndog\n");
        QCOMPARE(shell(yard, "find ~ -name labels | xargs cat"), "cat");
    }

    void badInputIsRefusedAtItsFieldAndLeavesNothing()
    {
        Yard yard;
        furnish(yard);
        Cloud cloud = Cloud::modelArts(yard);
        const QString run = "'command': 'true'";
        const auto input = [&run](const QString& url, const QString& more = {}) {
            return jobWith(run + ", 'inputs': [{'name': 'in', 'remote': {'obs': {'obs_url': '" + url + "'}}" + more
                           + "}]");
        };
        const QString submit = "POST /training-jobs";
        const QList<std::tuple<QString, QString, QString>> cases{
            {submit, "{'kind': ", "400 This is not valid JSON"},
            {submit, "[]", "400 The body must be a JSON object"},
            {submit, QString(2'000'000, ' '), "413 A request may be 1 MiB"},
            {submit, jobWith(run).replace("'run'", "5"), "400 metadata.name: This must be a string, and not a number."},
            {submit, jobWith(run).replace("'spec'", "'spic'"), "400 spec: This field is required."},
            {submit, jobWith(run).replace("'job'", "'hetero_job'"), "400 kind: "},
            {submit, jobWith(run).replace("tiny", "huge"), "400 spec.resource.flavor_id: "},
            {submit, jobWith(run, ", 'node_count': '2'"), "400 spec.resource.node_count: This must be a number"},
            {submit, jobWith(run, ", 'node_cuont': 2"), "400 spec.resource.node_cuont: This field is not known here"},
            {submit, jobWith(run, ", 'pool_id': 'pool'"), "400 spec.resource.pool_id: "},
            {submit, jobWith(run, {}, ", 'volumes': [{'nfs': {'local_path': '/a'}}]"),
             "400 spec.volumes: Trainyard does not support"},
            {submit, jobWith(run + ", 'engine': {'engine_name': 'MindSpore'}"), "400 algorithm.engine: No environment"},
            {submit, jobWith(run + ", 'parameters': [{'name': 'a b'}]"), "400 algorithm.parameters[0].name: "},
            {submit, jobWith(run + ", 'environments': {'CUDA_VISIBLE_DEVICES': '1'}"),
             "400 algorithm.environments.CUDA_VISIBLE_DEVICES: "},
            {submit, jobWith("'command': 'sh a | tee b', 'parameters': [{'name': 'a', 'value': '1'}]"),
             "400 algorithm.command: This command has several parts"},
            {submit, jobWith(run + ", 'environments': {'A': '/home/ma-user/modelarts/inputs/a'}"),
             "400 algorithm.environments.A: "},
            {submit, jobWith(run).replace("'user_name': 'a'", "'training_experiment_reference': {'id': 'a'}"),
             "400 metadata.training_experiment_reference: "},
            {submit, jobWith("'id': 'absent'"), "400 algorithm.id: There is no algorithm"},
            {submit, jobWith("'code_dir': '/lab/code/', 'boot_file': '/lab/code/b.py'"),
             "400 algorithm.boot_file: The startup file “b.py” does not exist"},
            {submit, jobWith("'code_dir': '/lab/code/', 'boot_file': '/lab/in/a.txt'"),
             "400 algorithm.boot_file: It must lie in code_dir."},
            {submit, input("/lap/in/"),
             "400 algorithm.inputs[0].remote.obs.obs_url: A bucket is the data source of that name."},
            {submit, input("/lab/../"), "400 algorithm.inputs[0].remote.obs.obs_url: "},
            {submit, input("/lab/absent/"), "400 algorithm.inputs[0]: "},
            {submit, input("/lab/in/", ", 'access_method': 'env'"), "400 algorithm.inputs[0].access_method: "},
            {"POST /algorithms", algorithmWith({}).replace("echo.py", "b.py"),
             "400 job_config.boot_file: code_dir has no file"},
            {"POST /algorithms",
             algorithmWith(", 'parameters': [{'name': 'a', 'value': 'x', 'constraint': {'type': 'Float'}}]"),
             "400 job_config.parameters[0].value: "},
            {"POST /training-job-searches", "{'limit': 51}", "400 limit: It must be 50 or less."},
            {"POST /training-job-searches", "{'filters': [{'key': 'colour', 'operator': 'in', 'value': ['red']}]}",
             "400 filters[0].key: "},
            {"GET /algorithms?order=up", {}, "400 order: "},
            {"GET /training-jobs/absent", {}, "404 id: There is no job"},
            {"GET /notebooks", {}, "404 There is no route"},
            {"GET " + cloud.base + "x/algorithms", {}, "404 project: There is no project"}};
        const qsizetype items = must(yard.api().wholeLibrary().wait()).items.size();
        for (const auto& [route, body, expected] : cases) {
            const CloudReply refusal = cloud.send(route, body);
            QCOMPARE((QString::number(refusal.status) + ' ' + refusal["error_msg"]).left(expected.size()), expected);
            QVERIFY(refusal["error_code"].startsWith("Trainyard."));
        }
        QVERIFY(yard.jobs().isEmpty());
        QCOMPARE(must(yard.api().wholeLibrary().wait()).items.size(), items);
        QVERIFY(QDir(yard.locator().data.snapshots()).isEmpty());
        cloud.headers.clear();
        VERIFY_CONTAINS(cloud.expect(401, "GET /algorithms")["error_msg"], "X-Auth-Token");
    }
};

TY_TEST(ModelArtsTest);

} // namespace ty::test

#include "ModelArtsTest.moc"
