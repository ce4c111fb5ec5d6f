#include "models/domain/Wire.h"
#include "tests/support/Yard.h"

#include <QDirIterator>

namespace ty::test {

class SecretTest : public QObject {
    Q_OBJECT

    const QByteArray m_token = "hf_Zq81/Very+SecretToken";

    static QStringList filesWith(const QString& folder, const QByteArray& text)
    {
        QStringList found;
        for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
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

private slots:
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
