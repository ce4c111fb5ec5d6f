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

    void anAccessKeyIsShownWithItsId()
    {
        Yard yard;
        Console console(yard);
        console.click("Access");
        console.click("New token");
        console.type("Name", "sdk");
        console.click("Make it an access key too, for a cloud's SDK to sign with");
        console.click("Save");
        console.waitForText("only this once");
        console.finishDialog("Copy and close");
        const QString id = must(yard.api().tokens().wait()).items.first().accessKeyId;
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "ACCESS_KEY_ID=" + id + "\nSECRET_ACCESS_KEY=ty_");
        WAIT_UNTIL(console.find<ui::RowTable>("Tokens").model()->index(0, 5).data() == id);
    }
};

TY_TEST(AccessPageTest);

} // namespace ty::test

#include "AccessPageTest.moc"
