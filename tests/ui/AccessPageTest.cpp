#include "tests/console/Console.h"

#include <QClipboard>

namespace ty::test {

class AccessPageTest : public QObject {
    Q_OBJECT

private slots:
    void aTokenIsMadeRevokedAndFoundInTheLog()
    {
        Yard yard;
        Console console(yard);
        console.click("Access");
        console.waitForText("No API tokens");
        console.click("New token");
        console.click("Save");
        VERIFY_CONTAINS(console.noteAt("Name"), "name");
        console.type("Name", "nightly");
        console.click("Save");
        console.waitForText("only this once");
        console.finishDialog("Copy and close");
        Api script({.remote = ServerAddress{must(yard.locator().find()).url, QApplication::clipboard()->text()}});
        must(script.setQueuePaused({}, true).wait());

        console.find<ui::RowTable>("Tokens").selectRow(0);
        console.click("Revoke");
        console.finishDialog("Revoke");
        console.waitForText("No API tokens");
        QVERIFY(!script.jobs({}).wait());

        console.click("Audit log");
        const QAbstractItemModel* entries = console.find<ui::RowTable>("Audit entries").model();
        WAIT_UNTIL(entries->rowCount() == 3);
        console.type("Search these entries", "paused");
        QCOMPARE(entries->rowCount(), 1);
        VERIFY_CONTAINS(entries->index(0, 1).data().toString(), "with the token “nightly”");
    }
};

TY_TEST(AccessPageTest);

} // namespace ty::test

#include "AccessPageTest.moc"
