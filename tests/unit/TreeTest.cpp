#include "app/common/system/Tree.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

#include <QDir>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::test {

class TreeTest : public QObject {
    Q_OBJECT

private slots:
    void removingEntersNoBindMount_data()
    {
        QTest::addColumn<bool>("removesOwnFile");
        QTest::newRow("job") << true;
        QTest::newRow("job/work/data") << false;
    }
    void removingEntersNoBindMount()
    {
        constexpr int cannotMount = 77;
        const QTemporaryDir root;
        const QString precious = writeFile(root.filePath("mine/sub/a"), "precious");
        const QString own = writeFile(root.filePath("job/work/model"), "own");
        QDir().mkpath(root.filePath("job/work/data"));
        const std::string base = root.path().toStdString() + '/';
        const pid_t child = ::fork(); // Its mounts end with it.
        if (child == 0) {
            if ((::unshare(CLONE_NEWNS) != 0 && ::unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
                || ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0
                || ::mount((base + "mine").c_str(), (base + "job/work/data").c_str(), nullptr, MS_BIND, nullptr) != 0)
                ::_exit(cannotMount);
            ::_exit(sys::removeTree(base + QTest::currentDataTag()) ? 1 : 0);
        }
        int status = 0;
        ::waitpid(child, &status, 0);
        if (WEXITSTATUS(status) == cannotMount)
            QSKIP("This needs a mount namespace.");
        QCOMPARE(readFile(precious), "precious");
        QCOMPARE(status, 0);
        QTEST(!QFile::exists(own), "removesOwnFile");
    }
};

TY_TEST(TreeTest);

} // namespace ty::test

#include "TreeTest.moc"
