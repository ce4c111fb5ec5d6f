#include "models/client/transfer/Download.h"
#include "tests/support/Testing.h"

namespace ty::test {

class DownloadNameTest : public QObject {
    Q_OBJECT

private slots:
    void aNameThatCouldLeaveTheFolderOnAnySystemIsRefused()
    {
        for (const char* name : {"..", "/../a", "a/../../b", "a\\..\\..\\b", "/.. /a", "/.../a", "/C:/a", "C:\\a"})
            QVERIFY2(couldLeaveFolder(name), name);
        for (const char* name : {"", "/a..b", "/..a", "/.env", "/2026-01-31T14:00/m.pt", "/a\\b"})
            QVERIFY2(!couldLeaveFolder(name), name);
    }
};

TY_TEST(DownloadNameTest);

} // namespace ty::test

#include "DownloadNameTest.moc"
