#include "tests/console/Console.h"
#include "tests/console/Pictures.h"
#include "tests/support/Web.h"
#include "ui/pages/files/NetDiagram.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QPlainTextEdit>

namespace ty::test {

class FilesAndViewersTest : public QObject {
    Q_OBJECT

    QList<QUrl> m_opened;

public slots:
    void browse(const QUrl& url) { m_opened << url; }

private slots:
    void filesArePreviewedAndDownloaded()
    {
        Yard yard;
        yard.write("net.prototxt", "layer { name: 'in' type: 'Input' top: 'x' } # layer {\nlayer { name: 'fc' type: "
                                   "'InnerProduct' bottom: 'x' top: 'y' }");
        QVERIFY(QImage(28, 14, QImage::Format_RGB32).save(yard.path("plot.png")));
        yard.run("echo '<b>done</b>' >$TRAINYARD_OUTPUT_DIR/notes.txt; ln -s /etc/passwd out", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Files");
        console.pickFile("code/plot.png");
        console.waitForText("28 × 14");
        console.pickFile("code/net.prototxt");
        VERIFY_CONTAINS(console.find<ui::NetDiagram>().accessibleDescription(), "fc");
        takeStepPicture(console.window());
        console.pickFile("code/out");
        console.waitForText("leads outside");
        QVERIFY(!console.isEnabled("Download…"));
        console.pickFile("output/notes.txt");
        QCOMPARE(console.find<QPlainTextEdit>("Preview").toPlainText(), "<b>done</b>\n");
        console.click("Download…");
        console.choosePath(yard.home() + "/saved.txt");
        console.waitForText("Saved as");
        QCOMPARE(readFile(yard.home() + "/saved.txt"), "<b>done</b>\n");
    }

    void theBrowserOpensOnlyWhenTheViewerAnswers()
    {
        Yard yard;
        yard.run("true", "name: a\ntensorboard: true");
        // With a token of its own, it needs no namespace.
        writeFile(yard.locator().data.path + "/viewers.yaml",
                  ("- name: tensorboard\n  title: TensorBoard\n  authorization: token\n  command: "
                   + Yard::gate(yard.path("go")) + "; python3 " + sourcePath("tests/support/scripts/show_request.py")
                   + " $VIEWER_PORT\n"
                     "- {name: visualdl, title: VisualDL, program: absent, command: absent, install: pip install it, "
                     "authorization: token}")
                      .toUtf8());
        QDesktopServices::setUrlHandler("http", this, "browse");
        Console console(yard);
        console.clickCell("a");
        console.click("Open TensorBoard");
        console.waitForText("The browser opens when it answers");
        WAIT_UNTIL(must(yard.api().viewers().wait()).items.value(0).state == ViewerState::Starting);
        QVERIFY(m_opened.isEmpty());
        yard.release();
        WAIT_UNTIL(m_opened.size() == 1);
        VERIFY_CONTAINS(fetchRaw(m_opened.first().toString()), "200 OK");

        console.click("TensorBoard");
        WAIT_UNTIL(console.isEnabled("Open"));
        console.choose("Tool", "VisualDL");
        console.click("Open");
        console.waitForText("Install it with: pip install it");
        console.finishDialog("Cancel");

        console.click("Viewers");
        console.click("Copy link");
        QCOMPARE(QApplication::clipboard()->text(), m_opened.first().toString());
        console.click("Stop");
        WAIT_UNTIL(console.find<ui::RowTable>("Viewers").model()->rowCount() == 1);
        QDesktopServices::unsetUrlHandler("http");
    }
};

TY_TEST(FilesAndViewersTest);

} // namespace ty::test

#include "FilesAndViewersTest.moc"
