#include "models/core/Version.h"
#include "tests/support/Yard.h"

namespace ty::test {

class DoctorTest : public QObject {
    Q_OBJECT

private slots:
    void aSoundInstallationHasNoProblem()
    {
        Yard yard(Yard::oneGpu);
        const Outcome doctor = yard.trainctl({"doctor"});
        QCOMPARE(doctor.exitCode, 0);
        QCOMPARE(doctor.errors, "");
        VERIFY_CONTAINS(QString(doctor.output).simplified(), QString("ok Installation Trainyard ") + buildVersion);
        VERIFY_CONTAINS(QString(doctor.output).simplified(), "ok GPU 0 A ok Environment host");
    }

    void eachProblemComesWithItsRemedy()
    {
        Yard yard(Yard::twoGpus);
        yard.api();
        shell(yard, "python3 -m venv --without-pip ~/lost");
        yard.add("environments", "{name: lost, kind: venv, path: ~/lost}");
        yard.add("clusters", "{name: hpc, engine: slurm, workFolder: /proc/nowhere}");
        shell(yard, "rm -r ~/lost");
        yard.say({"nodes", "withdraw", "1"});
        const Outcome doctor = yard.trainctl({"doctor"});
        QCOMPARE(doctor.exitCode, 1);
        for (const char* part : {"warning GPU 1", "trainctl nodes restore 1", "problem Environment lost",
                                 "problem Cluster hpc /proc/nowhere cannot be written", "trainctl cluster test hpc"})
            VERIFY_CONTAINS(QString(doctor.output).simplified(), part);
        VERIFY_CONTAINS(yard.say({"doctor", "--json"}), "\"health\": \"problem\"");
    }

    void aServerThatCannotStartIsAFinding()
    {
        const Yard yard;
        writeFile(yard.home() + "/data/trainyard.db", QByteArray(4096, 'x'));
        VERIFY_CONTAINS(yard.say({"doctor"}), "problem Server The server could not start.");
    }

    void theOlderOfClientAndServerIsToBeUpgraded()
    {
        QCOMPARE(upgradeAdvice("0.2.0+20270104.gaaa", "0.2.0+20270101.gbbb", true), std::nullopt);
        QCOMPARE(upgradeAdvice("0.2.0", {}, true), std::nullopt);
        VERIFY_CONTAINS(*upgradeAdvice("0.9.0", "0.10.0", false), "Upgrade Trainyard on this computer");
        VERIFY_CONTAINS(*upgradeAdvice("0.10.0", "0.9.0", false), "Ask an admin");
        VERIFY_CONTAINS(*upgradeAdvice("0.2.0", "0.1.0", true), "trainctl server stop");

        Yard yard;
        yard.addScript("newer_server.py");
        VERIFY_CONTAINS(shell(yard, "python3 newer_server.py " + QCoreApplication::applicationDirPath() + "/trainctl"),
                        "the server is 99.0.0. Upgrade Trainyard on this computer.");
    }
};

TY_TEST(DoctorTest);

} // namespace ty::test

#include "DoctorTest.moc"
