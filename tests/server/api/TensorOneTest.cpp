#include "tests/support/Cloud.h"
#include "tests/support/Receiver.h"
#include "tests/support/Testing.h"
#include "tests/support/Yard.h"

namespace ty::test {

class TensorOneTest : public QObject {
    Q_OBJECT

    /// A request for the script in a new repository. `more` is further members.
    static QString requestFor(const Yard& yard, const QString& more = {})
    {
        yard.write("points.json", "[[1, 2], [2, 4]]");
        yard.write("repo/train.py", readFile(sourcePath("tests/support/scripts/cloud_train.py")));
        withGit(yard, "cd repo; [ -e .git ] || { git init -q; git add .; git commit -qm a; }");
        return "{'name': 'line', 'framework': 'custom', 'modelConfig': {'modelType': 'custom', "
               "'customCode': 'file://"
               + yard.path("repo") + "'}, 'datasetConfig': {'datasetUrl': '" + yard.path("points.json") + "'}" + more
               + '}';
    }

    static QString builtIn(const QString& type, const QString& more = {})
    {
        return "{'name': 'a', 'framework': 'pytorch', 'modelConfig': {'modelType': '" + type
               + "'}, 'datasetConfig': {'datasetUrl': '/usr'}" + more + '}';
    }

private slots:
    void aJobFromARepositoryIsPausedResumedAndCancelled()
    {
        Yard yard;
        const Receiver receiver;
        Cloud cloud = Cloud::tensorOne(yard);
        QString request =
            requestFor(yard, ", 'hyperparameters': {'learningRate': 0.1, 'epochs': 3, 'waitFor': '/absent'}, "
                             "'monitoring': {'metrics': ['validationAccuracy'], 'webhooks': [{'url': '"
                                 + receiver.url() + "'}]}");
        const CloudReply dataset =
            cloud.expect(201, "POST /datasets",
                         "{'name': 'points', 'format': 'json', 'splitRatio': {'train': 0.9}, 'dataUrl': '"
                             + yard.path("points.json") + "'}");
        request.replace("'datasetUrl': '" + yard.path("points.json"), "'datasetId': '" + dataset["datasetId"]);
        const CloudReply created = cloud.expect(201, "POST /jobs", request);
        QCOMPARE(created["estimatedDuration"] + created["estimatedCost.totalCost"], "nullnull");
        const QString job = "/jobs/" + created["jobId"];

        cloud.poll(job, "metrics.validationAccuracy", "0.3");
        const CloudReply running = cloud.poll(job + "?includeLogs=true&logLines=1000", "progress.currentEpoch", "3");
        QCOMPARE(running["status"] + ' ' + running["logs.0"] + ' ' + running["metrics.loss"],
                 "running adam 32 0.1 0.3125");
        QCOMPARE(running["configuration.hyperparameters.batchSize"] + running["configuration.infrastructure.gpuCount"]
                     + running["configuration.checkpointing.maxCheckpoints"],
                 "3205");
        QCOMPARE(yard.job(created["jobId"]).spec.firstCurves, QStringList("validationAccuracy"));
        VERIFY_CONTAINS(yard.trainctl({"events", "line"}).output, "Runs on the CPU");

        cloud.expect(409, "POST " + job + "/resume");
        cloud.expect(200, "POST " + job + "/pause");
        cloud.poll(job, "status", "paused");
        cloud.expect(200, "POST " + job + "/resume");
        cloud.poll(job, "status", "running");
        QCOMPARE(cloud.expect(200, "POST " + job + "/cancel", "{'reason': 'Seen enough'}")["status"], "cancelling");
        cloud.poll(job, "status", "cancelled");
        VERIFY_CONTAINS(yard.trainctl({"events", "line"}).output, "Seen enough");
        for (const char* action : {"/cancel", "/resume"})
            QCOMPARE(cloud.expect(409, "POST " + job + action)["error"], "STATE_CONFLICT");
        WAIT_UNTIL(receiver.events().contains("job_started") && receiver.events().contains("epoch_completed 2"));

        const CloudReply checkpoints = cloud.expect(200, "GET " + job + "/checkpoints");
        QCOMPARE(checkpoints["totalCount"], "3");
        const QByteArray tar = Cloud({}, {}).expect(200, "GET " + checkpoints["checkpoints.0.downloadUrl"]).body;
        const QString file = checkpoints["checkpoints.0.name"] + "/slope";
        QCOMPARE(yard.execute("tar", {"-xO", file}, tar).output,
                 readFile(yard.job(created["jobId"]).checkpointFolder + '/' + file));
    }

    void estimatesAreTheProductsOwn()
    {
        Yard yard;
        const Receiver receiver;
        yard.trainctl({"compute", "edit", "small", "--price-per-hour", "6"});
        Cloud cloud = Cloud::tensorOne(yard);
        const QString request = requestFor(yard, ", 'monitoring': {'webhooks': [{'url': '" + receiver.url()
                                                     + "', 'events': ['job_completed']}]}");
        const CloudReply first =
            cloud.poll("/jobs/" + cloud.expect(201, "POST /jobs", request)["jobId"], "status", "completed");
        QCOMPARE(first["progress.percentComplete"] + ' ' + first["costs.currentCost"] + ' ' + first["logs"],
                 "100 0.1 absent");
        WAIT_UNTIL(receiver.events() == QStringList("job_completed"));

        must(yard.api().setQueuePaused({}, true).wait());
        const CloudReply second = cloud.expect(201, "POST /jobs", request);
        QCOMPARE((QStringList{second["name"], second["status"], second["queuePosition"], second["estimatedDuration"],
                              second["estimatedCost.totalCost"]}
                      .join(' ')),
                 "line-2 queued 1 1m 0.1");
        QCOMPARE(cloud.expect(200, "GET /jobs?status=completed")["jobs.0.name"], "line");
        QCOMPARE(cloud.expect(200, "GET /jobs?limit=1")["totalCount"], "2");
        QCOMPARE(cloud.expect(200, "POST /jobs/" + second["jobId"] + "/cancel")["status"], "cancelled");
    }

    void aForcedCancelKillsAndCanDiscardTheCheckpoints()
    {
        Yard yard;
        Cloud cloud = Cloud::tensorOne(yard);
        const Job job =
            yard.start("trap '' TERM; echo w > $TRAINYARD_CHECKPOINT_DIR/w.pt; echo up; sleep 600", "stopGrace: 1h");
        const QString path = "/jobs/" + job.id;
        QCOMPARE(
            Cloud({}, {})
                .expect(200, "GET " + cloud.poll(path + "/checkpoints", "totalCount", "1")["checkpoints.0.downloadUrl"])
                .body,
            "w\n");
        cloud.expect(200, "POST " + path + "/cancel");
        QCOMPARE(cloud.expect(200, "GET " + path)["status"], "running");
        cloud.expect(200, "POST " + path + "/cancel", "{'force': true, 'preserveCheckpoints': false}");
        QCOMPARE(cloud.poll(path, "status", "cancelled")["statusReason"], "Killed on request.");
        cloud.poll(path + "/checkpoints", "totalCount", "0");
    }

    void gpusAreMatchedByName()
    {
        Yard yard("0, 37, 1024, 40960, NVIDIA A100-SXM4-40GB\n1, 0, 0, 40960, NVIDIA A100-SXM4-40GB\n2, 0, 0, 16384, "
                  "Tesla T4\n");
        Cloud cloud = Cloud::tensorOne(yard);
        const auto asking = [&yard](const QString& infrastructure) {
            return requestFor(yard, ", 'hyperparameters': {'waitFor': '/absent'}, 'infrastructure': {" + infrastructure
                                        + '}');
        };
        const QString id =
            cloud.expect(201, "POST /jobs", asking("'gpuType': 'a100-40gb', 'memory': '100MB'"))["jobId"];
        const CloudReply running = cloud.poll("/jobs/" + id, "resourceUsage.gpuUtilization", "[37]");
        QCOMPARE(running["resourceUsage.memoryUsage.gpuMemory"] + running["configuration.infrastructure"],
                 "[1]{'gpuCount':1,'gpuType':'a100-40gb','memory':'100MB','storage':null}");

        must(yard.api().setQueuePaused({}, true).wait());
        const CloudReply refusal = cloud.expect(422, "POST /jobs", asking("'gpuType': 'a100-80gb'"));
        QCOMPARE(refusal["details.field"], "infrastructure.gpuType");
        VERIFY_CONTAINS(refusal["message"], "2 × A100-SXM4-40GB on the server, 1 × T4 on the server");
        cloud.expect(422, "POST /jobs", asking("'gpuType': 'a100-40gb', 'gpuCount': 3"));
        const Job any = yard.job(cloud.expect(201, "POST /jobs", asking({}))["jobId"]);
        QCOMPARE(any.spec.resources().gpus, 1);
        VERIFY_CONTAINS(yard.trainctl({"events", any.id}).output, "Takes GPUs of any type");

        const Job spread = yard.job(
            cloud.expect(201, "POST /jobs",
                         builtIn("language_model", ", 'infrastructure': {'gpuCount': 2, 'memory': '1GB'}"))["jobId"]);
        QCOMPARE(spread.spec.taskNames().size(), 2);
        QCOMPARE(describeResources(totalOf(spread.spec.tasks())).section(" · ", -1), "1 GiB");
    }

    void aTypeGetsAllOfItsGpusAndNoOther()
    {
        Yard yard("0, 0, 0, 40960, NVIDIA A100-SXM4-40GB\n1, 0, 0, 81920, NVIDIA A100-SXM4-80GB\n2, 0, 0, 81920, "
                  "NVIDIA A100 80GB PCIe\n");
        yard.add("compute", "{name: any-a100, cpus: 0.01, gpus: 2, gpuType: A100}");
        Cloud cloud = Cloud::tensorOne(yard);
        const auto gpusOf = [&](const QString& infrastructure) {
            const QString id = cloud.expect(201, "POST /jobs",
                                            requestFor(yard, ", 'infrastructure': {" + infrastructure + '}'))["jobId"];
            return yard.waitFor(id, JobStatus::Completed).current().tasks.first().gpus;
        };
        QCOMPARE(gpusOf("'gpuType': 'a100-80gb', 'gpuCount': 2"), (QList{1, 2}));
        QCOMPARE(gpusOf("'gpuCount': 3"), (QList{0, 1, 2}));
    }

    void theTemplatesGetTheirOptions()
    {
        Yard yard;
        must(yard.api().setQueuePaused({}, true).wait());
        writeFile(yard.home() + "/bin/podman", "#!/bin/sh");
        Cloud cloud = Cloud::tensorOne(yard);
        const auto made = [&](const QString& request) {
            return yard.job(cloud.expect(201, "POST /jobs", request)["jobId"]);
        };
        const Job language =
            made("{'name': 'a', 'template': 'llm-finetuning', 'datasetConfig': {'datasetUrl': '/usr'}, 'monitoring': "
                 "{'logFrequency': 50}, "
                 "'config': {'baseModel': 'org/m', 'taskType': 'text_generation', 'datasetFormat': 'alpaca'}}");
        QCOMPARE(language.spec.baseModel + ' ' + language.commandLine,
                 "org/m python3 train.py --task-type=text-generation --max-length=512 --method=lora --lora-rank=16 "
                 "--learning-rate=0.001 "
                 "--batch-size=32 --micro-batch-size=4 --epochs=10 --precision=auto --gradient-checkpointing=auto "
                 "--shard=true "
                 "--optimizer=adam --scheduler=cosine --validation-split=0.2 --log-frequency=50");
        const Job images = made(builtIn(
            "image_classifier", ", 'config': {'numClasses': 3, 'imageSize': 64, 'pretrained': false}, 'checkpointing': "
                                "{'frequency': 'step', 'maxCheckpoints': 2}"));
        VERIFY_CONTAINS(images.commandLine, "--num-classes=3 --image-size=64 --pretrained=false");
        QCOMPARE(images.spec.checkpoints, (CheckpointPolicy{true, CheckpointFrequency::Step, 2}));
        const Job detector = made(builtIn("object_detector", ", 'config': {'imageSize': 320}"));
        VERIFY_CONTAINS(detector.spec.templateName + detector.commandLine,
                        "object-detectionpython3 train.py --image-size=320 --learning-rate=0.0001 --batch-size=8");
        const Job own = made("{'name': 'a', 'template': 'custom-pytorch', 'config': {'dockerImage': 'lab/x:1', "
                             "'entrypoint': 'cd /app && python x.py'}}");
        QCOMPARE(own.spec.environment->image + own.spec.code.text() + ' ' + own.commandLine.left(46),
                 "lab/x:1 cd /app && python x.py --learning-rate=0.001 -");
    }

    void badInputIsRefusedAtItsFieldAndLeavesNothing()
    {
        Yard yard;
        Cloud cloud = Cloud::tensorOne(yard);
        const QString own = requestFor(yard);
        const auto with = [](const QString& more) { return builtIn("language_model", ", " + more); };
        const QList<std::pair<QString, QString>> cases{
            {"{'name': 'a'}", "400 framework"},
            {QString(own).replace("'line'", "['line']"), "400 name"},
            {QString(own).replace("'modelType': 'custom'", "'modelType': 'oracle'"), "400 modelConfig.modelType"},
            {QString(own).replace("datasetUrl", "other"), "400 datasetConfig"},
            {QString(own).replace("datasetUrl", "datasetId"), "404 datasetConfig.datasetId"},
            {QString(own).replace("points.json", "absent.json"), "422 datasetConfig.datasetUrl"},
            {QString(own).replace("/repo", "/absent"), "422 modelConfig.customCode"},
            {requestFor(yard, ", 'config': {'entrypoint': 'absent.py'}"), "422 config.entrypoint"},
            {requestFor(yard, ", 'config': {'numClasses': 3}"), "400 config.numClasses"},
            {builtIn("custom"), "422 modelConfig.modelType"},
            {builtIn("language_model").replace("pytorch", "tensorflow"), "422 framework"},
            {builtIn("language_model").replace("'/usr'", "'/usr', 'splitRatio': {'train': 0.5, 'validation': 0.2}"),
             "400 datasetConfig.splitRatio"},
            {with("'hyperparameters': {'epochs': '3'}"), "400 hyperparameters.epochs"},
            {with("'hyperparameters': {'batchSize': 1.5}"), "400 hyperparameters.batchSize"},
            {with("'hyperparameters': {'weightDecay': 0.1}"), "422 hyperparameters.weightDecay"},
            {with("'config': {'strategy': 'lora'}"), "400 config.strategy"},
            {with("'config': {'taskType': 'dreaming'}"), "422 config.taskType"},
            {with("'infrastructure': {'gpuCount': 9}"), "400 infrastructure.gpuCount"},
            {with("'infrastructure': {'gpuCount': 1}"), "422 infrastructure.gpuCount"},
            {with("'infrastructure': {'memory': '99TB'}"), "422 infrastructure.memory"},
            {with("'checkpointing': {'enabled': 'yes'}"), "400 checkpointing.enabled"},
            {with("'monitoring': {'webhooks': [{'url': 'nowhere'}]}"), "422 monitoring.webhooks[0].url"},
            {"{", "400 absent"}};
        for (const auto& [body, expected] : cases) {
            const CloudReply refusal = cloud.send("POST /jobs", body);
            QVERIFY2(refusal["code"] + ' ' + refusal["details.field"] == expected
                         && refusal.at("code") == refusal.status,
                     qUtf8Printable(expected + " ≠ " + refusal.summary()));
        }
        VERIFY_CONTAINS(cloud.send("POST /jobs", builtIn("custom"))["message"], "no built-in template");
        QCOMPARE(cloud.expect(400, "POST /datasets", "{'name': 'a'}")["details.field"], "dataUrl");
        QCOMPARE(cloud.expect(404, "GET /jobs/absent")["error"], "RESOURCE_NOT_FOUND");
        QCOMPARE(cloud.expect(200, "GET /jobs?unknown=1")["totalCount"], "0");
        cloud.headers.clear();
        QCOMPARE(cloud.expect(401, "GET /jobs")["error"], "UNAUTHORIZED");
    }
};

TY_TEST(TensorOneTest);

} // namespace ty::test

#include "TensorOneTest.moc"
