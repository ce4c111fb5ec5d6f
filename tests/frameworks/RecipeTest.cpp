#include "tests/support/Conda.h"

namespace ty::test {

/// Environments that real uv, pip, micromamba and pixi build, from an index of three small packages.
class RecipeTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;

    QString index(const QString& name) const { return m_yard->home() + "/index/" + name; }

    Job start(const QString& environment, const QString& command, const QString& more = {})
    {
        const QString variables =
            QString("{PIP_FIND_LINKS: %1, PIP_NO_INDEX: 1, UV_OFFLINE: 1, PATH: '%2/bin:/usr/bin:/bin'}")
                .arg(index("wheels"), condaPrefix("installers"));
        return m_yard->start(command, "code: " + m_yard->path() + "\nenvironment: " + environment
                                          + "\nenv: " + variables + '\n' + more);
    }

    /// What the command has printed.
    QString outputOf(const Job& job)
    {
        const Job ended = m_yard->waitForEnd(job.id);
        QStringList lines = QString(m_yard->log(job.id)).split('\n', Qt::SkipEmptyParts);
        if (ended.status() != JobStatus::Completed)
            throw std::runtime_error((ended.current().reason.text + '\n' + lines.join('\n')).toStdString());
        lines.removeIf([](const QString& line) { return line.startsWith("[environment] "); });
        return lines.join('\n');
    }

    bool hasBuilt(const Job& job) { return m_yard->say({"events", job.id}).contains("Built the environment"); }

    void writeProject() const
    {
        m_yard->write("pyproject.toml",
                      "[project]\nname = 'mine'\nversion = '3'\ndependencies = ['beta']\n[project.scripts]\n"
                      "mine = 'mine:main'\n[build-system]\nrequires = ['uv_build']\nbuild-backend = 'uv_build'\n");
        m_yard->write("src/mine/__init__.py", "import beta\ndef main():\n    print('first')\n");
    }

private slots:
    void init()
    {
        m_yard.emplace();
        shell(*m_yard, "mkdir ~/index; cd ~/index; python3 " + sourcePath("tests/support/scripts/make_packages.py"));
    }
    void cleanup() { m_yard.reset(); }

    void requirementsAreBuiltOnceForEachContent()
    {
        m_yard->write("requirements.txt", "\xef\xbb\xbf# As Windows saves it\r\n-r more/base.txt\r\nbeta\r\n");
        m_yard->write("more/base.txt", "alpha==1.0\n");
        const QString command = "python -c 'import alpha; print(alpha.VERSION)'; beta";
        const QList<Job> jobs{start("requirements.txt", command), start("requirements.txt", command)};
        for (const Job& job : jobs)
            QCOMPARE(outputOf(job), "1.0\nbeta ran");
        QCOMPARE(hasBuilt(jobs[0]) + hasBuilt(jobs[1]), 1);
        const Job& builder = jobs[hasBuilt(jobs[0]) ? 0 : 1];
        VERIFY_CONTAINS(m_yard->log(builder.id), "[environment] + alpha==1.0");
        QVERIFY(must(m_yard->api().curves(builder.id).wait()).curves.isEmpty());

        m_yard->write("more/base.txt", "alpha==2.0\n");
        QCOMPARE(outputOf(start("requirements.txt", command)), "2.0\nbeta ran");
        VERIFY_CONTAINS(m_yard->say({"disk"}), "Environment requirements.txt");
    }

    void eachJobRunsItsOwnCodeInTheSharedEnvironment_data()
    {
        QTest::addColumn<QString>("recipe");
        for (const char* recipe : {"pyproject.toml", "uv.lock", "requirements.txt"})
            QTest::newRow(recipe) << recipe;
    }
    void eachJobRunsItsOwnCodeInTheSharedEnvironment()
    {
        QFETCH(QString, recipe);
        writeProject();
        m_yard->write("requirements.txt", "-e .\n");
        if (recipe == "uv.lock")
            shell(*m_yard, condaPrefix("installers") + "/bin/uv lock -q --offline --find-links " + index("wheels"));
        QCOMPARE(outputOf(start(recipe, "mine")), "first");
        m_yard->write("src/mine/__init__.py", "def main():\n    print('second')\n");
        const Job second = start(
            recipe, "mine; python -c 'import mine, importlib.metadata as m; mine.main(); print(m.version(\"mine\"))'");
        QCOMPARE(outputOf(second), "second\nsecond\n3");
        QVERIFY(!hasBuilt(second));
    }

    void condaAndPixiFilesAreBuiltAndActivated()
    {
        const QByteArray channel = "file://" + index("channel").toUtf8();
        m_yard->write("environment.yml",
                      "name: theirs\nchannels: ['" + channel + "', nodefaults]\ndependencies: [gamma]\n");
        m_yard->write("pixi.toml", "[workspace]\nchannels = ['" + channel
                                       + "']\nplatforms = ['linux-64']\n[dependencies]\ngamma = '*'\n");
        for (const char* recipe : {"environment.yml", "pixi.toml"})
            QCOMPARE(outputOf(start(recipe, "gamma; echo $GAMMA; ls -A")),
                     "gamma ran\nactive\nenvironment.yml\npixi.toml");
    }

    void aFailedBuildNamesThePackageAndHarmsNothing_data()
    {
        QTest::addColumn<QString>("environment");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no such version") << "bad.txt" << "alpha==7";
        QTest::newRow("no such conda package") << "bad.yml" << "omega";
        QTest::newRow("a mistyped key") << "typo.yml" << "no list named dependencies";
        QTest::newRow("a build that raises") << "broken.txt" << "ValueError: no compiler here";
        QTest::newRow("an added package") << "{recipe: requirements.txt, pip: [omega]}" << "omega";
    }
    void aFailedBuildNamesThePackageAndHarmsNothing()
    {
        QFETCH(QString, environment);
        QFETCH(QString, cause);
        m_yard->write("requirements.txt", "beta\n");
        shell(*m_yard, "cp /usr/share/python-wheels/pip-*.whl " + index("wheels"));
        m_yard->write("bad.txt", "beta\nalpha==7\n");
        m_yard->write("bad.yml", "channels: ['file://" + index("channel").toUtf8()
                                     + "', nodefaults]\ndependencies: [gamma, omega]\n");
        m_yard->write("typo.yml", "dependancies: [gamma]\n");
        m_yard->write("broken.txt", "./broken\n");
        m_yard->write("broken/pyproject.toml",
                      "[build-system]\nrequires = []\nbuild-backend = 'back'\nbackend-path = ['.']\n");
        m_yard->write("broken/back.py", "raise ValueError('no compiler here')\n");
        QCOMPARE(outputOf(start("requirements.txt", "beta")), "beta ran");
        const Reason reason = m_yard->waitFor(start(environment, "true").id, JobStatus::Failed).current().reason;
        QCOMPARE(keyOf(reason.code), "build_failed");
        VERIFY_CONTAINS(reason.text, cause);
        QCOMPARE(outputOf(start("requirements.txt", "beta")), "beta ran");
        QCOMPARE(QDir(m_yard->home() + "/data/cache").entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 1);
    }

    void addedPackagesAreTheJobsAlone()
    {
        shell(*m_yard, "python3 -m venv ~/base; ~/base/bin/pip install -q --no-index -f ~/index/wheels alpha==1.0");
        const QString base = "{kind: venv, path: " + m_yard->home() + "/base";
        const QString version = "python -c 'import alpha; print(alpha.VERSION)'";
        QCOMPARE(outputOf(start(base + ", pip: [alpha==2.0]}", version, "deployment: master-worker")).count("] 2.0"),
                 2);
        m_yard->write("pip-requirements.txt", "beta\n");
        const Job job = start(base + '}', version + "; beta");
        QCOMPARE(outputOf(job), "1.0\nbeta ran");
        VERIFY_CONTAINS(m_yard->say({"results", job.id, "--packages"}), "beta 1.0");
        QCOMPARE(shell(*m_yard, "ls ~/base/lib/*/site-packages | grep -c '^alpha-1\\|^beta'"), "1");
        WAIT_UNTIL(!QFileInfo::exists(job.outputFolder + "/../.environment/added"));
    }

    void whatAJobInstallsByHandReachesNoOtherJob()
    {
        shell(*m_yard, "cp /usr/share/python-wheels/pip-*.whl " + index("wheels"));
        m_yard->write("requirements.txt", "alpha==1.0\n");
        const QString version = "python -c 'import alpha; print(alpha.VERSION)'";
        QCOMPARE(outputOf(start("requirements.txt", "pip install alpha==2.0 beta >/dev/null; beta; " + version)),
                 "beta ran\n2.0");
        const Job next = start("requirements.txt", version + "; pip freeze");
        QCOMPARE(outputOf(next), "1.0\nalpha==1.0");
        QVERIFY(!hasBuilt(next));

        const QString inOwnVenv = "uv venv -q v; v/bin/python -c 'import alpha' 2>&1 | tail -n 1 || true";
        QCOMPARE(outputOf(start("requirements.txt", inOwnVenv)), "ModuleNotFoundError: No module named 'alpha'");

        QCOMPARE(outputOf(start("requirements.txt", "uv pip install -q -f $PIP_FIND_LINKS alpha==2.0; " + version)),
                 "2.0");
        const Job afterUv = start("requirements.txt", version);
        QCOMPARE(outputOf(afterUv), "1.0");
        QVERIFY(hasBuilt(afterUv));
    }

    void theVendorsSdkRunsAModelArtsJobWithItsPipRequirements()
    {
        m_yard->write("lab/code/echo.py",
                      "import sys, time, beta; print('beta', beta.VERSION, *sys.argv[1:]); time.sleep(600)");
        m_yard->write("lab/code/pip-requirements.txt", "beta\n");
        shell(*m_yard, "python3 -m venv ~/base; cp -r ~/index/wheels lab/code");
        m_yard->add("data", "{name: lab, path: " + m_yard->path("lab") + '}');
        m_yard->add("environments", "{name: plain, kind: venv, path: ~/base}");
        const auto key = must(m_yard->api().createToken({.name = "sdk", .accessKey = true}).wait());
        const Outcome walk = m_yard->execute(qEnvironmentVariable("TRAINYARD_TEST_CONDA") + "/trackers/bin/python",
                                             {sourcePath("tests/support/scripts/modelarts_sdk.py"),
                                              must(m_yard->locator().find()).url, key.accessKeyId, key.secret});
        QCOMPARE(
            must(walk).output,
            "offered small True\nalgorithm echo\nRunning beta 1.0 --epochs=3\ncpuUsage True 1\nTerminated\nthen 404\n");
    }

    void aStoppedBuildIsBegunAgain()
    {
        m_yard->write("requirements.txt", "./slow\n");
        m_yard->write("slow/pyproject.toml",
                      "[build-system]\nrequires = []\nbuild-backend = 'back'\nbackend-path = ['.']\n");
        m_yard->write("slow/back.py", "import os, time\nwhile not os.path.exists(os.path.expanduser('~/go')):\n    "
                                      "time.sleep(0.05)\nraise ValueError('went on')\n");
        const Job job = start("requirements.txt", "true");
        WAIT_UNTIL(m_yard->job(job.id).current().reason.text.contains("Building “requirements.txt”. Installing"));
        WAIT_UNTIL(m_yard->log(job.id).contains("==> Installing the packages"));
        must(m_yard->api().stop(job.id).wait());
        m_yard->waitFor(job.id, JobStatus::Stopped);
        writeFile(m_yard->home() + "/go", {});
        must(m_yard->api().activate(job.id).wait());
        VERIFY_CONTAINS(m_yard->waitFor(job.id, JobStatus::Failed).current().reason.text, "went on");
        QCOMPARE(shell(*m_yard, "ls ~/data/cache"), "");
    }
};

TY_TEST(RecipeTest);

} // namespace ty::test

#include "RecipeTest.moc"
