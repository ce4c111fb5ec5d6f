#include "tests/support/Cloud.h"
#include "tests/support/Conda.h"

#include <QDir>
#include <QJsonDocument>

namespace ty::test {

/// Real rclone, against SeaweedFS as S3.
class BucketTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;
    std::optional<Service> m_storage;

    QString rclone() const
    {
        return "env -u AWS_CA_BUNDLE RCLONE_S3_PROVIDER=Other RCLONE_S3_ACCESS_KEY_ID=lab "
               "RCLONE_S3_SECRET_ACCESS_KEY=bucket-secret "
               "RCLONE_S3_ENDPOINT=http://"
               + m_storage->address() + " rclone --config /dev/null ";
    }

    QString source(const QString& name, const QString& url, const QString& credential = "keys") const
    {
        return QString("{name: %1, url: '%2', credential: %3, endpoint: 'http://%4'}")
            .arg(name, url, credential, m_storage->address());
    }

private slots:
    void initTestCase()
    {
        Yard& yard = m_yard.emplace();
        const QString users = yard.write(
            "s3.json",
            QJsonDocument::fromVariant(
                QVariantMap{{"identities",
                             QVariantList{QVariantMap{
                                 {"name", "lab"},
                                 {"actions", QStringList{"Admin", "Read", "Write", "List"}},
                                 {"credentials",
                                  QVariantList{QVariantMap{{"accessKey", "lab"}, {"secretKey", "bucket-secret"}}}}}}}})
                .toJson());
        QDir().mkpath(yard.home() + "/weed");
        // Its other ports are its usual ones, which are free in the network namespace that ./run makes.
        m_storage.emplace(condaPrefix() + "/bin/weed",
                          QStringList{"-logtostderr", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
                                      "-dir=" + yard.home() + "/weed", "-master.volumeSizeLimitMB=16", "-volume.max=50",
                                      "-s3", "-s3.port=8333", "-s3.config=" + users},
                          8333);
        yard.write("seed/día 1/a.txt", "first\n");
        yard.write("seed/b.txt", "second\n");
        shell(yard, rclone() + "copy seed :s3:lab/sets/one");
        yard.add("credentials", "{name: keys, type: access key, username: lab, secret: bucket-secret}");
        yard.add("credentials", "{name: wrong, type: accessKey, username: lab, secret: another-secret}");
    }

    void cleanupTestCase()
    {
        m_storage.reset();
        m_yard.reset();
    }

    void aFolderIsDownloadedAndCachedUntilItChanges()
    {
        Yard& yard = *m_yard;
        yard.add("data", source("set", "s3://lab/sets/one/"));
        const auto run = [&] {
            const Job job = yard.run("cat $TRAINYARD_DATA_SET/*/a.txt $TRAINYARD_DATA_SET/b.txt", "data: set");
            return yard.log(job.id)
                   + (yard.trainctl({"events", job.id}).output.contains("from the cache") ? "cached" : "new");
        };
        QCOMPARE(run(), "first\nsecond\nnew");
        QCOMPARE(run(), "first\nsecond\ncached");
        shell(yard, "echo change | " + rclone() + "rcat :s3:lab/sets/one/b.txt");
        QCOMPARE(run(), "first\nchange\nnew");
        QCOMPARE(yard.log(yard.run("cat $TRAINYARD_DATA_ONE/a.txt",
                                   "data: " + source("one", "s3://lab/sets/one/día 1/a.txt"))
                              .id),
                 "first\n");
    }

    void aConnectionTestAndAJobNameTheSameFault_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("cause");
        QTest::newRow("wrong key") << source("NAME", "s3://lab/sets", "wrong") << "so check the credential";
        QTest::newRow("no key") << source("NAME", "s3://lab/sets", "''") << "so check the credential";
        QTest::newRow("no bucket") << source("NAME", "s3://nowhere/sets") << "no such bucket or folder";
        QTest::newRow("no scheme") << source("NAME", "s3://lab/sets").remove("http://") << "start it with http://";
        QTest::newRow("no server") << source("NAME", "s3://lab/sets").replace(":8333", ":1") << "connection refused";
    }

    void aConnectionTestAndAJobNameTheSameFault()
    {
        QFETCH(QString, keys);
        QFETCH(QString, cause);
        const LibraryItem item = m_yard->add("data", keys.replace("NAME", QTest::currentDataTag()));
        const auto unlink = qScopeGuard([this] { QFile::remove(m_yard->home() + "/.local/bin/rclone"); });
        for (const QString& prefix : {QString("/usr"), condaPrefix()}) {
            shell(*m_yard, "mkdir -p ~/.local/bin; ln -sf " + prefix + "/bin/rclone ~/.local/bin/");
            const ConnectionTest test = must(m_yard->api().testSource(item).wait());
            QVERIFY(!test.ok);
            VERIFY_CONTAINS(test.message, cause);
        }
        VERIFY_CONTAINS(m_yard->run("true", "data: " + item.name).current().reason.text, cause);
    }

    void aModelArtsJobHasItsCodeInputsAndOutputsInABucket()
    {
        Yard& yard = *m_yard;
        yard.write("program/copy.sh", "cp ${1#*=}/*/a.txt ${2#*=}; echo copied");
        shell(yard, rclone() + "copy program :s3:lab/program");
        yard.add("data", source("obs", "s3://lab"));
        Cloud cloud = Cloud::modelArts(yard);
        const QString algorithm = "{'metadata': {'name': 'copy'}, 'job_config': {'code_dir': '/obs/program/', "
                                  "'boot_file': '/obs/program/copy.sh', "
                                  "'inputs': [{'name': 'in'}], 'outputs': [{'name': 'out'}]}}";
        VERIFY_CONTAINS(
            cloud.expect(400, "POST /algorithms", QString(algorithm).replace("program", "absent"))["error_msg"],
            "job_config.code_dir: ");
        const QString id = cloud.expect(
            201, "POST /training-jobs",
            "{'metadata': {'name': 'copy'}, 'algorithm': {'id': '"
                + cloud.expect(201, "POST /algorithms", algorithm)["metadata.id"]
                + "', 'inputs': [{'name': 'in', 'remote': {'obs': {'obs_url': '/obs/sets/one/'}}}], "
                  "'outputs': [{'name': 'out', 'remote': {'obs': {'obs_url': '/obs/new/place/'}}}]}, "
                  "'spec': {'resource': {'flavor_id': 'small'}, 'log_export_path': {'obs_url': '/obs/logs'}}}")
                               ["metadata.id"];
        yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(shell(yard, rclone() + "cat :s3:lab/new/place/a.txt; " + rclone() + "cat :s3:lab/logs/" + id),
                 "first\ncopied");
    }

    void outputsAndLogsAreExported()
    {
        Yard& yard = *m_yard;
        QVERIFY(must(yard.api().testSource(yard.add("data", source("results", "s3://lab/results"))).wait()).ok);
        const Job job = yard.start(
            "echo early | tee $TRAINYARD_OUTPUT_DIR/w; " + Yard::gate() + "; echo later | tee $TRAINYARD_OUTPUT_DIR/w",
            "name: up\noutputs: [{name: model, to: results, every: 1s}, {name: logs, to: results}]");
        const auto exported = [&](const QString& file) {
            return shell(yard, rclone() + "cat :s3:lab/results/up_" + job.id + '/' + file + " || true");
        };
        WAIT_UNTIL(exported("model/w") == "early");
        yard.release();
        yard.waitFor(job.id, JobStatus::Completed);
        QCOMPARE(exported("model/w"), "later");
        QCOMPARE(exported("logs/attempt-1-worker-0.log"), "early\nlater");
        QCOMPARE(shell(yard, "grep -rl bucket-secret " + yard.locator().data.path + " || true"), "");

        const Job refused =
            yard.run("echo x", "outputs: {name: logs, to: " + source("shut", "s3://lab/results", "wrong") + '}');
        QCOMPARE(keyOf(refused.current().reason.code), "export_failed");
    }

    void aLinkToTheJobsOwnFileArrivesInABucket()
    {
        const Job job = m_yard->run(R"(cd "$TRAINYARD_OUTPUT_DIR"; mkdir "$TRAINYARD_CHECKPOINT_DIR/s1"
echo weights >"$TRAINYARD_CHECKPOINT_DIR/s1/w"; ln -s "$TRAINYARD_CHECKPOINT_DIR/s1/w" best.pt
ln -s "$TRAINYARD_CHECKPOINT_DIR/s1" latest; ln -s /etc/hostname other; touch plain)",
                                    "outputs: {name: model, at: ., to: " + source("links", "s3://lab/links") + '}');
        QCOMPARE(job.status(), JobStatus::Completed);
        QCOMPARE(shell(*m_yard, rclone() + "lsf -R --files-only :s3:lab/links | sort").simplified(),
                 "best.pt latest/w plain");
    }
};

TY_TEST(BucketTest);

} // namespace ty::test

#include "BucketTest.moc"
