#include "models/snapshot/CodeFolder.h"
#include "models/wire/Wire.h"
#include "tests/support/Receiver.h"
#include "tests/support/Service.h"
#include "tests/support/Yard.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>

namespace ty::test {

class SecretTest : public QObject {
    Q_OBJECT

    const QByteArray m_token = "hf_Zq81/Very+SecretToken";

    static QStringList filesWith(const QString& folder, const QByteArray& text)
    {
        QStringList found;
        for (QDirIterator files(folder, QDir::Files | QDir::Hidden | QDir::NoSymLinks, QDirIterator::Subdirectories);
             files.hasNext();) {
            if (readFile(files.next()).contains(text))
                found << files.filePath();
        }
        return found;
    }

    static bool isOnACommandLine(const QByteArray& text)
    {
        return std::ranges::any_of(sys::allProcesses(), [&](pid_t pid) {
            return readFile(QString("/proc/%1/cmdline").arg(pid)).contains(text);
        });
    }

    static QString allThatIsShown(Yard& yard, const QString& id)
    {
        return yard.say({"show", id, "--json"}) + yard.say({"export", id}) + yard.say({"events", id}) + yard.log(id)
               + yard.say({"webhook", "deliveries", id}) + toJson(must(yard.api().asTemplate(id).wait()));
    }

private slots:
    void aJobWithoutAShellGetsTheServersProxy()
    {
        Yard yard;
        qputenv("https_proxy", "http://me:proxy-password@127.0.0.1:9");
        qputenv("SSL_CERT_FILE", "/company.pem");
        qputenv("UNRELATED", "yes");
        const Job job = yard.start("echo $https_proxy $SSL_CERT_FILE $UNRELATED; echo $https_proxy | wc -c");
        QCOMPARE(yard.completedLog(job.id), "http://me:********@127.0.0.1:9 /company.pem\n37\n");
        QCOMPARE(shell(yard, "grep -rl proxy-password ~/data || true"), "");
    }

    void aSecretThatIsJustTypedIsSealedAndMasked()
    {
        Yard yard;
        Receiver receiver;
        yard.write("show.sh", "echo $HF_TOKEN $DB \"$@\" | tee >(rev >seen); sleep 0.2; exit 1");
        const Job job = yard.run("true & DB=pg://me:typed-one@db bash show.sh --api-key typed-two \"$@\"",
                                 "env: {HF_TOKEN: typed-three}\nparameters: {password: typed-four}\nwebhooks: [{url: "
                                     + receiver.url("/typed-five") + "}]");
        const QByteArray seen = "typed-three pg://me:typed-one@db --api-key typed-two --password=typed-four";
        VERIFY_CONTAINS(shell(yard, "rev seen"), seen);
        WAIT_UNTIL(receiver.events().contains("job_failed"));
        QCOMPARE(receiver.messages.last().path, "/typed-five");
        QVERIFY(!receiver.messages.last().body.contains("typed-"));
        QVERIFY(!allThatIsShown(yard, job.id).contains("typed-"));
        QCOMPARE(filesWith(yard.locator().data.path, "typed-"), QStringList());
        const Webhook shown = job.spec.receivers().first();
        QCOMPARE(must(yard.api().testWebhook(shown, {}, job.id).wait()).state, DeliveryState::Delivered);

        JobSpec copy = job.spec;
        copy.name = "copy";
        copy.command.script += " --lr 2";
        yard.waitForEnd(must(yard.api().create(copy, {}, {}).wait()).id);
        VERIFY_CONTAINS(shell(yard, "rev seen"), seen + " --lr 2");

        yard.write("job.yaml", yard.trainctl({"export", job.id}).output);
        const QString refusal = yard.say({"submit", "job.yaml", "--name", "again"});
        for (const char* field : {"env.HF_TOKEN", "command", "parameters.password", "webhooks[0].url"})
            VERIFY_CONTAINS(refusal, field);
    }

    void aTemplateKeepsItsSecretsSealedThroughAnEdit()
    {
        Yard yard;
        LibraryItem item = yard.add(
            "templates", "{name: t, command: 'echo $HF_TOKEN | rev', workdir: none, env: {HF_TOKEN: typed-one}}");
        QCOMPARE(item.spec.env.first().value, secretMask);
        must(yard.call({.method = "PUT", .path = "/templates/t", .body = toJson(item)}));
        QCOMPARE(yard.completedLog(yard.submit("name: a\ntemplate: t").id), "eno-depyt\n");
        QCOMPARE(filesWith(yard.locator().data.path, "typed-"), QStringList());
    }

    void aSignedUrlIsSealedInAJobAndInTheLibrary()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("a.txt"), "data\n");
        const QString url = web.url("a.txt") + "?token=typed-one";
        yard.add("data", "{name: kept, url: '" + url + "'}");
        QCOMPARE(yard.trainctl({"data", "test", "kept"}).exitCode, 0);
        for (const QString& source : {QString("kept"), "{name: kept, url: '" + url + "'}"})
            QCOMPARE(yard.log(yard.run("cat $TRAINYARD_DATA_KEPT/a.txt", "data: [" + source + ']').id), "data\n");
        QCOMPARE(web.answers().filter("?token=typed-one").size(), 3);
        QCOMPARE(filesWith(yard.locator().data.path, "typed-"), QStringList());
    }

    void aDotEnvReachesTheJobAsSubmittedAndIsKeptNowhere()
    {
        Yard yard;
        yard.write("src/.env", "WANDB_API_KEY=typed-one\n");
        yard.write("id_rsa", "typed-key");
        yard.write("src/run.sh", "cat .env; rev .env; git status --short .");
        yard.write("job.yaml",
                   ("{name: a, code: ., startIn: src, command: bash run.sh, outputs: [{name: all, from: ., to: {path: "
                    + yard.home() + "/far}}]}")
                       .toUtf8());
        withGit(yard, "mkdir ~/far; git init -q; git add src job.yaml; git commit -qm a; echo SEED=1 >>src/.env");
        yard.trainctl({"queue", "pause"});
        const QString id = shell(yard, "cd src; " + programPath("trainctl") + " submit ../job.yaml");
        yard.write("src/.env", "edited");
        yard.trainctl({"queue", "resume"});
        const QByteArray log = "WANDB_API_KEY=********\nSEED=1\neno-depyt=YEK_IPA_BDNAW\n1=DEES\n";
        QCOMPARE(yard.completedLog(id), log);
        QVERIFY(!yard.file(id, "code/src/.env"));
        QCOMPARE(shell(yard, "find ~/far -type f -printf %f"), "run.sh");
        QCOMPARE(filesWith(yard.locator().data.path, "typed-"), QStringList());
        QCOMPARE(yard.completedLog(yard.trainctl({"rerun", id}).output.trimmed()), log);
    }

    void aSecretFileThatTheJobChangesIsKeptAndStaysSecret()
    {
        Yard yard;
        yard.write(".env", "X=typed0123456\n");
        yard.write("local.yaml", "pin: typed\n");
        shell(yard, "mkdir out ~/far; echo old >out/metrics.json; chmod 600 out/metrics.json local.yaml");
        const Job job = yard.submit("name: a\ncode: " + yard.path(".")
                                    + "\ncommand: echo new | tee -a out/metrics.json local.yaml; sed -i s/^X/XY/ .env; "
                                      "cat .env; test $TRAINYARD_ATTEMPT = 2\n"
                                      "outputs: [{name: o, from: ., to: {path: "
                                    + yard.home() + "/far}}]");
        yard.waitFor(job.id, JobStatus::Failed);
        must(yard.api().activate(job.id).wait());
        QCOMPARE(yard.completedLog(job.id), "new\nXYY=********\n");
        QCOMPARE(must(yard.file(job.id, "code/out/metrics.json")), "old\nnew\nnew\n");
        QVERIFY(!yard.file(job.id, "code/local.yaml"));
        VERIFY_CONTAINS(yard.say({"events", job.id}), "The job has changed “.env”, “local.yaml”.");
        const QString folder = QFileInfo(job.workFolder).path() + "/secret-files";
        QCOMPARE(readFile(folder + "/local.yaml"), "pin: typed\nnew\nnew\n");
        QCOMPARE(filesWith(yard.locator().data.path, "typed").size(), 2);
        must(yard.trainctl({"server", "backup", yard.home() + "/far/backup"}));
        QCOMPARE(filesWith(yard.home() + "/far", "typed"), QStringList());
    }

    void aJobsCopiesOfSecretFilesAreNoResults()
    {
        Yard yard;
        yard.write("train.py");
        yard.write(".env", "TOKEN=typed-by-hand\n");
        yard.write("setup.sh", "export PIN=typed-by-hand\n");
        shell(yard, "mkdir ~/far; chmod 600 .env setup.sh");
        const Job job =
            yard.run(". ./setup.sh; cp -L .env {output}/saved; sed -i s/TOK/T/ .env; sed -i.bak s/T/U/ .env",
                     "code: " + yard.path("."));
        QCOMPARE(job.status(), JobStatus::Completed);
        VERIFY_CONTAINS(yard.say({"events", job.id}), "The job has copied secret files to ");
        must(yard.trainctl({"files", job.id, "-o", yard.home() + "/far/download"}));
        must(yard.trainctl({"server", "backup", yard.home() + "/far/backup"}));
        QCOMPARE(filesWith(yard.home() + "/far", "typed"), QStringList());
        QCOMPARE(readFile(job.outputFolder + "/saved"), "TOKEN=typed-by-hand\n");
    }

    void aRunningJobsCopiesOfSecretFilesLeaveByNoWay()
    {
        Yard yard;
        yard.write("train.py");
        yard.write(".env", "TOKEN=typed-by-hand\n");
        yard.write("id_ed25519", "-----BEGIN OPENSSH PRIVATE KEY-----\ntyped\n");
        yard.write(".ssh/config", "Host typed\n");
        shell(yard, "mkdir ~/far; chmod 600 .env id_ed25519");
        const Job job = yard.start("cp -rL . {output}/src; cp .env settings.txt; sed s/T/U/ .env >x; chmod 600 x; "
                                   "mv x .env.old; echo a result of this size >{output}/z; echo copied; sleep 600",
                                   "code: " + yard.path(".") + "\noutputs: [{name: output, at: ., to: {path: "
                                       + yard.home() + "/far/export}, every: 1s}]");
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(yard.home() + "/far/export/z"), 30'000);
        QCOMPARE(filesWith(yard.job(job.id).outputFolder, "typed").size(), 3);
        must(yard.trainctl({"files", job.id, "-o", yard.home() + "/far/download"}));
        must(yard.trainctl({"server", "backup", yard.home() + "/far/backup"}));
        QCOMPARE(filesWith(yard.home() + "/far", "typed"), QStringList());
        QCOMPARE(filesWith(yard.home() + "/far", "a result of this size\n").size(), 3);
        VERIFY_CONTAINS(yard.trainctl({"files", job.id, "code/settings.txt", "--cat"}).errors,
                        "a copy of a secret file");
        QVERIFY(!yard.say({"files", job.id, "-r"}).contains(".env"));
    }

    void privateKeysAndLargeClosedFilesStayAtHome()
    {
        Yard yard;
        const QByteArray key = "-----BEGIN PRIVATE KEY-----\n" + QByteArray("typed").repeated(50);
        yard.write("train.py");
        yard.write("deploy", key);
        yard.write("key.pem", "-----BEGIN CERTIFICATE-----\n" + key);
        yard.write("people.csv", QByteArray("typed\n").repeated(20'000));
        shell(yard, "mkdir more; for i in $(seq 30); do echo typed >more/$i.txt; done; chmod 600 people.csv more/*");
        const Job job = yard.submit("name: a\ncode: " + yard.path(".")
                                    + "\ncommand: readlink deploy key.pem people.csv; cat more/* people.csv | wc -l");
        QCOMPARE(
            yard.completedLog(job.id),
            QStringList({yard.path("deploy"), yard.path("key.pem"), yard.path("people.csv"), "20030\n"}).join('\n'));
        QCOMPARE(filesWith(yard.locator().data.path, "typed"), QStringList());
        VERIFY_CONTAINS(refusalOf(listCode({yard.path("."), CodeFolder::Use::Elsewhere})),
                        "too large to be sent encrypted: people.csv.");
    }

    void secretsThatAnEarlierFormatStoredAreSealed()
    {
        Yard yard;
        const Job job = yard.run("echo $HF_TOKEN | rev; [ $TRAINYARD_ATTEMPT = 2 ] || { echo $HF_OTHER; false; }",
                                 "env: {HF_OTHER: typed-one}");
        yard.add("templates", "{name: t, command: x, env: {HF_OTHER: typed-two}}");
        yard.killServer();
        yard.write("back.py", R"py(import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database:
    for table in "jobs", "library":
        database.execute(f"UPDATE {table} SET document = replace(document, 'HF_OTHER', 'HF_TOKEN')")
    database.execute("INSERT INTO unsealed_jobs SELECT id FROM jobs")
)py");
        must(yard.execute("python3", {"back.py", yard.locator().data.database()}));
        QVERIFY(filesWith(yard.locator().data.path, "typed-").size() >= 2);
        WAIT_UNTIL(yard.log(job.id) == "\n*********\n");
        QVERIFY(!allThatIsShown(yard, job.id).contains("typed-"));
        QCOMPARE(filesWith(yard.locator().data.path, "typed-"), QStringList());
        must(yard.api().activate(job.id).wait());
        QCOMPARE(yard.completedLog(job.id), "eno-depyt\n");
    }

    void aTokenNeverLeavesThisComputerInTheClear()
    {
        const Yard yard;
        const auto locatorFor = [](const char* url, const char* fingerprint = "") {
            qputenv("TRAINYARD_URL", url);
            qputenv("TRAINYARD_FINGERPRINT", fingerprint);
            return ServerLocator::standard();
        };
        QCOMPARE(must(locatorFor("gpu1.example:8443").find()).url, "https://gpu1.example:8443");
        QCOMPARE(must(locatorFor("localhost:8443", "ab").find()).url, "https://localhost:8443");
        QCOMPARE(must(locatorFor("[::1]:8443").find()).url, "http://[::1]:8443");
        QVERIFY(!locatorFor("HTTP://gpu1.example:8443").find());
    }

    void aCredentialReachesTheJobAndIsSeenNowhere_data()
    {
        QTest::addColumn<bool>("inConda");
        QTest::newRow("host") << false;
        QTest::newRow("after an activation script") << true;
    }

    void aCredentialReachesTheJobAndIsSeenNowhere()
    {
        QFETCH(bool, inConda);
        Yard yard;
        yard.write("env/conda-meta/history");
        yard.write("env/etc/conda/activate.d/a.sh", "true");
        QCOMPARE(yard.trainctl({"credential", "create", "hub"}, "\xEF\xBB\xBF" + m_token + "\r\n").exitCode, 0);
        yard.write(
            "leak.py",
            "import base64, os, sys, time, urllib.parse\ntoken = os.environ['HF_TOKEN']\n"
            "print(token[::-1], token, urllib.parse.quote(token, ''), base64.b64encode(token.encode()).decode())\n"
            "print(token[:9], end=''); time.sleep(0.1); print(token[9:])\n"
            "while not os.path.exists('go'): time.sleep(0.02)\nraise ValueError(token)");
        const Job job = yard.start(
            "python3 leak.py", "env: {HF_TOKEN: {credential: hub}}\noutputs: {name: logs, to: " + yard.path("out") + '}'
                                   + (inConda ? "\nenvironment: {kind: conda, path: " + yard.path("env") + '}' : ""));
        yard.waitForLog(job.id, "\n********\n");
        QVERIFY(!isOnACommandLine(m_token));
        QCOMPARE(yard.trainctl({"connect", job.id, "--", "sh", "-c", "echo ${#HF_TOKEN} $HF_TOKEN"}).output,
                 "24 ********\n");
        VERIFY_CONTAINS(yard.trainctl({"credential", "delete", "hub"}).errors, "It is used by the job");
        yard.release();

        QCOMPARE(yard.waitForEnd(job.id).current().reason.text, "ValueError: ******** (exit code 1).");
        QByteArray backwards = m_token;
        std::ranges::reverse(backwards);
        QVERIFY(yard.log(job.id).startsWith(backwards + " ******** ******** ********\n********\n"));
        for (const QStringList& view : QList<QStringList>{{"show", job.id, "--json"},
                                                          {"events", job.id},
                                                          {"export", job.id},
                                                          {"credential", "list", "--json"},
                                                          {"credential", "show", "hub", "--yaml"}}) {
            const Outcome outcome = yard.trainctl(view);
            QVERIFY(outcome.exitCode == 0 && !outcome.output.contains(m_token));
        }
        QCOMPARE(filesWith(yard.path("out"), "ValueError").size(), 1);
        QCOMPARE(filesWith(yard.home(), m_token), QStringList());
    }

    void aSensitiveParameterIsPassedButNeverShownOrStored()
    {
        Yard yard;
        yard.add("templates",
                 "{name: t, command: 'echo \"$@\"; echo \"$@\" | rev', parameters: [{name: key, sensitive: yes}]}");
        const Outcome plan =
            yard.trainctl({"submit", "-", "--dry-run"}, "{name: a, template: t, parameters: {key: opensesame}}");
        VERIFY_CONTAINS(plan.output, "echo '--key=********'");
        VERIFY_CONTAINS(plan.errors, "other users of the computer can see it");

        const Job job = yard.waitForEnd(yard.submit("name: a\ntemplate: t\nparameters: {key: opensesame}").id);
        yard.killServer();
        QCOMPARE(yard.completedLog(must(yard.api().rerun(job.id, true).wait()).id),
                 "--key=********\nemasesnepo=yek--\n");
        QCOMPARE(filesWith(yard.home(), "opensesame"), QStringList());

        const QByteArray exported = yard.trainctl({"export", "a"}).output;
        VERIFY_CONTAINS(yard.trainctl({"submit", "-", "--name", "b"}, exported).errors,
                        "parameters.key: This value is hidden. Enter it again.");
        QVERIFY(!toJson(must(yard.api().asTemplate(job.id).wait())).contains("****"));
    }

    void aSensitiveValueIsHiddenHoweverItIsNamedOrQuoted()
    {
        Yard yard;
        VERIFY_CONTAINS(refusalOf(yard.trySubmit(
                            "name: a\ncommand: echo\nparameters: {password: opensesame}\nsensitive: [pasword]")),
                        "Did you mean “password”?");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: a\ncommand: echo\nparameters: {pin: 1}\nsensitive: [pin]")),
                        "4 characters");
        const Job job = yard.run("echo", "parameterStyle: hydra\nparameters: {db: {key: opensesame}, api_key: \"it's "
                                         "a,sesame\"}\nsensitive: [DB, api-key]");
        QCOMPARE(yard.log(job.id), "db.key=******** api_key=********\n");
        QCOMPARE(filesWith(yard.home(), "sesame"), QStringList());
        const LibraryItem saved = must(yard.api().asTemplate(job.id).wait());
        QVERIFY(saved.spec.parameters.isEmpty());
        QCOMPARE(std::ranges::count(saved.form.parameters, true, &DeclaredParameter::sensitive), 2);
    }

    void aSecretIsMaskedInsideBase64AndLineByLine()
    {
        Yard yard;
        yard.add("credentials", "{name: hub, secret: \"line-one-abc\\nline-two-xyz\"}");
        const Job job = yard.run("for u in a ab abc; do echo \"$u:$T!\" | base64; done; echo \"$T\" | tail -1",
                                 "env: {T: {credential: hub}}");
        QCOMPARE(yard.log(job.id).count("********"), 4);
    }

    void anEditKeepsTheSecretUnlessItGivesANewOne()
    {
        Yard yard;
        yard.add("credentials", "{name: hub, secret: first}");
        const Job job = yard.run("echo $T | rev; false", "env: {T: {credential: hub}}");
        const auto again = [&] {
            must(yard.api().activate(job.id).wait());
            return yard.log(yard.waitForEnd(job.id).id);
        };
        must(yard.trainctl({"credential", "edit", "hub", "--description", "mine"}));
        QCOMPARE(again(), "tsrif\n");
        must(yard.trainctl({"credential", "edit", "hub", "--secret-stdin"}, "second"));
        QCOMPARE(again(), "dnoces\n");

        yard.killServer();
        QCOMPARE(QFile::permissions(yard.locator().data.keyFile()) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
        QFile::remove(yard.locator().data.keyFile());
        VERIFY_CONTAINS(refusalOf(yard.api().activate(job.id).wait()),
                        "env.T: The credential “hub” was encrypted with a key that is gone.");
    }
};

TY_TEST(SecretTest);

} // namespace ty::test

#include "SecretTest.moc"
