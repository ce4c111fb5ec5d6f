#include "tests/support/Conda.h"

namespace ty::test {

/// A project that real tools have installed or filled.
class ProjectTest : public QObject {
    Q_OBJECT

private slots:
    void aPackageThatPipInstalledAsEditableRunsAsSubmitted_data()
    {
        QTest::addColumn<QString>("package");
        QTest::addColumn<QString>("project");
        QTest::newRow("through a finder") << "pkg" << "code";
        QTest::newRow("through sys.path") << "src/pkg" << "code";
        QTest::newRow("as on a cluster, from a clone of its own") << "src/pkg" << "clone";
    }

    void aPackageThatPipInstalledAsEditableRunsAsSubmitted()
    {
        QFETCH(QString, package);
        QFETCH(QString, project);
        Yard yard;
        yard.write("pyproject.toml", "[project]\nname = \"pkg\"\nversion = \"1\"\n");
        yard.write(package + "/__init__.py", "print('submitted')\n");
        yard.write("tools/train.py", "import pkg\n");
        shell(yard, "cp -r . ../clone; " + condaPrefix()
                        + "/bin/python -m venv --system-site-packages --without-pip ~/env; "
                        + "~/env/bin/python -m pip install -q --no-index --no-build-isolation -e ~/" + project);
        must(yard.trainctl({"queue", "pause"}));
        const QString id =
            must(yard.trainctl({"run", "--", yard.home() + "/env/bin/python", "tools/train.py"})).output.trimmed();
        writeFile(yard.home() + '/' + project + '/' + package + "/__init__.py", "print('edited')\n");
        if (project == "clone")
            QVERIFY(QDir(yard.home()).rename("code", "laptop"));
        must(yard.call({"POST", "/queue/resume"}));
        QCOMPARE(yard.completedLog(id), "submitted\n");
    }

    void aJobThatInstallsItsProjectLeavesTheEnvironmentPointingAtTheOriginal()
    {
        Yard yard;
        yard.write("pyproject.toml", "[project]\nname = \"pkg\"\nversion = \"1\"\n");
        yard.write("src/pkg/__init__.py", "print(__file__)\n");
        shell(yard, condaPrefix() + "/bin/python -m venv --system-site-packages --without-pip .venv");
        const QString import = ".venv/bin/python -c 'import pkg'";
        const QString code = "code: " + yard.path();
        const Job installing = yard.start(
            ".venv/bin/python -m pip install -q --no-index --no-build-isolation -e .; " + Yard::farGate(), code);
        yard.waitForOutput(installing, "waiting");
        const Job meanwhile = yard.run(import, code);
        QCOMPARE(QString(yard.log(meanwhile.id)), meanwhile.workFolder + "/src/pkg/__init__.py\n");
        Yard::releaseFar(installing);
        yard.waitFor(installing.id, JobStatus::Completed);
        QCOMPARE(shell(yard, import), yard.path("src/pkg/__init__.py"));
    }

    void aClonedRepositoryHasItsLargeFiles()
    {
        Yard yard;
        yard.write("train.csv", "a,b\n");
        withGit(yard, "git init -q; git lfs install --local; git lfs track '*.csv'; git add .; git commit -qm a");
        VERIFY_CONTAINS(withGit(yard, "git show HEAD:train.csv"), "git-lfs");
        QCOMPARE(yard.log(yard.run("cat train.csv", "code: file://" + yard.path()).id), "a,b\n");
        QCOMPARE(yard.log(yard.run("cat train.csv; git status --porcelain", "code: " + yard.path()).id), "a,b\n");
    }
};

TY_TEST(ProjectTest);

} // namespace ty::test

#include "ProjectTest.moc"

#include <QDir>
