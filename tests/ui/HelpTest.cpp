#include "tests/console/Console.h"
#include "tests/console/Pictures.h"
#include "ui/pages/help/ManualWindow.h"

#include <QListWidget>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace ty::test {

class HelpTest : public QObject {
    Q_OBJECT

    static QString headingAtTopOf(const QTextBrowser& page)
    {
        QTextBlock block = page.cursorForPosition({0, 0}).block();
        while (block.isValid() && block.blockFormat().headingLevel() == 0)
            block = block.next();
        return block.text();
    }

private slots:
    void aFailedJobLeadsToItsPlaceInTheManual()
    {
        Yard yard;
        yard.run("python3 -c 'import absent'", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Overview");
        console.click("What to do");
        auto& page = console.find<QTextBrowser>("Page");
        WAIT_UNTIL(headingAtTopOf(page) == "The wrong Python, or a missing module");
        QVERIFY(!page.toPlainText().contains("](") && !page.toPlainText().contains("|---"));
        takeStepPicture(*page.window());

        emit page.anchorClicked(QUrl("curves.md#compare"));
        QCOMPARE(page.source().fileName(), "curves.md");
        QCOMPARE(console.find<QListWidget>("Contents").currentItem()->text(), "Curves");
        VERIFY_CONTAINS(page.toPlainText(), "must have. | separates");
        QVERIFY(!page.document()
                     ->resource(QTextDocument::ImageResource, QUrl("images/compare.png"))
                     .value<QImage>()
                     .isNull());
        takeStepPicture(*page.window());
        emit page.anchorClicked(QUrl("clusters.md#adding-one"));
        takeStepPicture(*page.window());
        page.backward();
        console.type("Search the manual", "where is my model");
        QTest::keyClick(&console.find<QLineEdit>("Search the manual"), Qt::Key_Return);
        WAIT_UNTIL(headingAtTopOf(page) == "Where is my model?");
        takeStepPicture(*page.window());
        page.backward();
        QCOMPARE(page.source().fileName(), "curves.md");
    }

    void everyReasonLinksToAPlaceThatIsThere()
    {
        const Manual manual(":/docs");
        for (const QString& key : allKeys<ReasonCode>()) {
            const QString place = Manual::placeFor(*fromKey<ReasonCode>(key));
            const auto isThere = [&place](const Manual::Section& section) { return section.place.startsWith(place); };
            QVERIFY2(std::ranges::any_of(manual.search("job th"), isThere), qPrintable(place));
        }
    }

    void everydayQuestionsFindTheirSectionFirst_data()
    {
        QTest::addColumn<QString>("place");
        QTest::newRow("no curves") << "troubleshooting.md#there-are-no-curves";
        QTest::newRow("how do I resume") << "checkpoints.md#resuming";
        QTest::newRow("my job waits") << "troubleshooting.md#my-job-waits";
        QTest::newRow("out of memory") << "troubleshooting.md#out-of-memory";
        QTest::newRow("log scale") << "curves.md#the-charts";
        QTest::newRow("free disk space") << "troubleshooting.md#free-disk-space";
        QTest::newRow("environment variable") << "environments.md#environment-variables";
        QTest::newRow("notify when finished") << "webhooks.md#webhooks";
        QTest::newRow("choose gpu") << "queue.md#choosing-a-gpu";
        QTest::newRow("sweeps") << "curves.md#sweeps";
        QTest::newRow("VS Code") << "workspaces.md#vs-code-ssh-and-rsync";
        QTest::newRow("upgrade") << "install.md#upgrade-or-remove";
    }
    void everydayQuestionsFindTheirSectionFirst()
    {
        QTEST(Manual(":/docs").search(QTest::currentDataTag()).value(0).place, "place");
    }

    void theInstallationIsCheckedFromTheMenu()
    {
        Yard yard(Yard::twoGpus);
        yard.say({"nodes", "withdraw", "1"});
        Console console(yard);
        for (QAction* action : console.window().actions()) {
            if (action->text() == "Check the installation…")
                action->trigger();
        }
        console.waitForText("trainctl nodes restore 1");
        console.finishDialog("Close");
    }
};

TY_TEST(HelpTest);

} // namespace ty::test

#include "HelpTest.moc"
