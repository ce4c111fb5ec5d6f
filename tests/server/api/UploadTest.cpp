#include "models/client/transfer/Upload.h"
#include "tests/support/Yard.h"

#include <QDir>
#include <QFileInfo>
#include <QRandomGenerator>

namespace ty::test {

class UploadTest : public QObject {
    Q_OBJECT

    static QByteArray noise(qint64 size)
    {
        QByteArray bytes(size, 0);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(bytes.data()), size / 4);
        return bytes;
    }

    /// Abandons an upload once the server has this much.
    static void uploadPart(Yard& yard, const QString& source, const QString& target, qint64 bytes)
    {
        const Call<UploadProgress> part([&](QObject* owner, const Call<UploadProgress>::Done& done) {
            const auto stopThere = [bytes, done](const UploadProgress& state) {
                if (state.bytes >= bytes)
                    done(state);
            };
            uploadPath(yard.api(), {source}, {target}, stopThere).then(owner, done);
        });
        QCOMPARE(must(part.wait()).files, 0);
    }

private slots:
    void aFolderArrivesWholeAndIsNotSentTwice()
    {
        Yard yard;
        yard.write("set/a b/é%2F+&.txt", "text");
        yard.write("set/.hidden", {});
        yard.write("set/run", "#!/bin/sh");
        yard.write("set/large", noise(5 * MiB));
        const Outcome first = yard.trainctl({"upload", "set/", "copies/set"});
        QCOMPARE(QString(first.output), yard.home() + "/copies/set\n");
        QCOMPARE(yard.execute("diff", {"-r", "set", "../copies/set"}).exitCode, 0);
        QVERIFY(QFileInfo(yard.home() + "/copies/set/run").isExecutable());
        VERIFY_CONTAINS(yard.trainctl({"browse", "copies/set"}).output, "a b/");
        QVERIFY(must(uploadPath(yard.api(), {yard.path("set")}, {"~/copies/set"}).wait()).sentBytes == 0);
        VERIFY_CONTAINS(yard.trainctl({"upload", "gone", "x"}).errors, "no file or folder");
        VERIFY_CONTAINS(yard.trainctl({"upload", "set/run", "copies"}).errors, "is a folder");
    }

    void whatIsPrivateStaysSoAndNothingIsLeftOutInSilence()
    {
        Yard yard;
        QFile::setPermissions(yard.write("set/key", "a"), QFile::ReadOwner);
        yard.write("set/closed/a", "a");
        QFile::setPermissions(yard.path("set/closed"), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        QCOMPARE(yard.trainctl({"upload", "set", "copy"}).exitCode, 0);
        QCOMPARE(yard.execute("stat", {"-c%a", "../copy/key", "../copy/closed/a"}).output, "600\n600\n");

        yard.execute("ln", {"-s", "gone", "set/link"});
        VERIFY_CONTAINS(yard.trainctl({"upload", "set", "copy"}).errors, "leads nowhere");
        const auto remove = qScopeGuard([&] { yard.execute("rm", {"-r", "set"}); }); // Qt could not name the file.
        yard.execute("bash", {"-c", "rm set/link; touch set/$'caf\\xe9'"});
        VERIFY_CONTAINS(yard.trainctl({"upload", "set", "copy"}).errors, "not UTF-8");
    }

    void itGoesOnWhereItStoppedUnlessTheFileHasChanged()
    {
        Yard yard;
        const QByteArray bytes = noise(30 * MiB);
        const QString source = yard.write("large", bytes);
        const QString target = yard.home() + "/in/large";
        uploadPart(yard, source, target, 12 * MiB);
        QVERIFY(!QFileInfo::exists(target));
        yard.killServer();
        QVERIFY(must(uploadPath(yard.api(), {source}, {target}).wait()).sentBytes < 19 * MiB);
        QVERIFY(readFile(target) == bytes);

        uploadPart(yard, source, target + '2', 12 * MiB);
        yard.write("large", "new" + bytes.sliced(3));
        must(uploadPath(yard.api(), {source}, {target + '2'}).wait());
        QVERIFY(readFile(target + '2') == readFile(source));
        QCOMPARE(QDir(yard.home() + "/in").entryList(QDir::Files | QDir::Hidden).size(), 2);
    }

    void itRidesOutARestartOfTheServer()
    {
        Yard yard;
        const QString source = yard.write("large", noise(30 * MiB));
        bool hasWaited = false;
        const auto interfere = [&](const UploadProgress& state) {
            if (state.isRetrying && !std::exchange(hasWaited, true))
                yard.api();
            else if (!hasWaited && state.bytes > 8 * MiB)
                yard.killServer();
        };
        must(uploadPath(yard.api(), {source}, {yard.home() + "/copy"}, interfere).wait());
        QVERIFY(hasWaited);
        QVERIFY(readFile(yard.home() + "/copy") == readFile(source));
    }
};

TY_TEST(UploadTest);

} // namespace ty::test

#include "UploadTest.moc"
