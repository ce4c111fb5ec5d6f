#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/storage/LibraryStore.h"
#include "tests/support/Testing.h"

#include <QRegularExpression>
#include <QSignalSpy>
#include <QTemporaryDir>

namespace ty::test {

class StoreTest : public QObject {
    Q_OBJECT

private slots:
    void aChangeThatCannotBeSavedIsUndoneAndNeverAnnounced()
    {
        const QTemporaryDir folder;
        const auto database = std::move(*server::Database::open(folder.filePath("db")));
        server::JobStore store(*database);
        server::JobRepository repository(*database, store, {{folder.path()}});
        const QSignalSpy changes(&repository, &server::JobRepository::changed);
        Job job = repository.add({.id = "j-1", .spec = {.name = "a"}, .attempts = {{}}});
        must(database->commit());

        database->read("PRAGMA max_page_count = 1"); // As on a full disk: the file may not grow.
        job.spec.description = QString(100'000, 'x');
        job.current().status = JobStatus::Preparing;
        repository.save(job);
        repository.addNotice(job, "Started.");
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression("could not be saved"));
        VERIFY_CONTAINS(refusalOf(database->commit()), "disk is full");
        QCOMPARE(changes.size(), 1);
        QCOMPARE(repository.waiting().size(), 1);
        QVERIFY(repository.started().isEmpty());
        QCOMPARE(store.events("j-1").size(), 1);
    }

    void aDatabaseThatIsNewerOrDamagedIsLeftAsItIs()
    {
        const QTemporaryDir folder;
        (*server::Database::open(folder.filePath("newer")))->read("PRAGMA user_version = 999");
        const QByteArray before = readFile(folder.filePath("newer"));
        VERIFY_CONTAINS(refusalOf(server::Database::open(folder.filePath("newer"))), "newer Trainyard");
        QCOMPARE(readFile(folder.filePath("newer")), before);

        (*server::Database::open(folder.filePath("older")))->read("PRAGMA user_version = 8");
        VERIFY_CONTAINS(refusalOf(server::Database::open(folder.filePath("older"))), "the store format 8");

        const QByteArray rubbish(8192, 'x');
        VERIFY_CONTAINS(refusalOf(server::Database::open(writeFile(folder.filePath("damaged"), rubbish))),
                        "not a database");
        QCOMPARE(readFile(folder.filePath("damaged")), rubbish);
    }
};

TY_TEST(StoreTest);

} // namespace ty::test

#include "StoreTest.moc"
