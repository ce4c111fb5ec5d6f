#include "models/wire/Wire.h"
#include "tests/console/Console.h"

#include <QComboBox>

namespace ty::test {

class LibraryPageTest : public QObject {
    Q_OBJECT

    static Library libraryOf(Yard& yard) { return {must(yard.api().wholeLibrary().wait()).items}; }

    static QString cardText(Console& console, const QString& title)
    {
        return console.find<QAbstractButton>(title).accessibleDescription();
    }

private slots:
    void anItemIsCreatedEditedDuplicatedSearchedAndDeleted_data()
    {
        QTest::addColumn<QString>("page");
        QTest::addColumn<QString>("collection");
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("value");
        QTest::addRow("project") << "Projects" << "projects" << "Description" << "Pictures";
        QTest::addRow("template") << "Templates" << "templates" << "Or a command" << "echo hi";
        QTest::addRow("environment") << "Environments" << "environments" << "Environment folder" << "~/code/env";
        QTest::addRow("compute") << "Compute" << "compute" << "Memory" << "1 gi";
        QTest::addRow("data") << "Data sources" << "data" << "Folder or file" << "code";
        QTest::addRow("credential") << "Credentials" << "credentials" << "Token" << "hf_abcdef";
    }

    void anItemIsCreatedEditedDuplicatedSearchedAndDeleted()
    {
        QFETCH(QString, page);
        QFETCH(QString, collection);
        QFETCH(QString, field);
        QFETCH(QString, value);
        const LibraryKind kind = *fromKey<LibraryKind>(collection);
        Yard yard;
        yard.write("env/pyvenv.cfg");
        Console console(yard);
        console.click(page);
        console.click("New " + noun(kind));
        console.type("Name", "<b>mine & yours");
        console.type(field, value);
        console.finishDialog("Create");
        WAIT_UNTIL(console.find<QAbstractButton>("<b>mine & yours").isChecked());
        console.waitForText("Nothing uses it yet");
        LibraryItem expected = *libraryOf(yard).find(kind, "<b>mine & yours");

        console.click("Edit");
        console.type("Title", "Titled");
        console.finishDialog("Save");
        expected.title = "Titled";
        expected.revision = 2;
        QCOMPARE(toJson(*libraryOf(yard).at(expected.key())), toJson(expected));

        console.click("Duplicate");
        WAIT_UNTIL(console.find<QAbstractButton>("<b>mine & yours-copy").isChecked());
        console.type("Search " + label(kind).toLower(), "titled");
        QVERIFY(!console.visible<QAbstractButton>("<b>mine & yours-copy"));
        QVERIFY(console.find<QAbstractButton>("Titled").isChecked());
        console.click("Delete");
        console.finishDialog("Delete");
        WAIT_UNTIL(!libraryOf(yard).at(expected.key()) && !console.visible<QAbstractButton>("Titled"));
        QVERIFY(libraryOf(yard).find(kind, "<b>mine & yours-copy"));
    }

    void faultsStandAtTheirFieldsAndTypingIsNotLost()
    {
        Yard yard;
        Console console(yard);
        console.click("Compute");
        console.click("New compute resource");
        console.type("Memory", "1,000 MB");
        WAIT_UNTIL(console.noteAt("Memory").contains("1,000"));
        QCOMPARE(console.noteAt("Name"), "");
        console.type("Memory", "16g");
        console.click("Create");
        WAIT_UNTIL(console.noteAt("Name").contains("Give the compute resource a name"));
        console.type("Name", "SMALL");
        WAIT_UNTIL(console.noteAt("Name").contains("already"));
        console.press(Qt::Key_Escape);
        console.waitForText("Discard your changes?");
        console.finishDialog("Cancel");
        QCOMPARE(console.find<QLineEdit>("Memory").text(), "16g");
    }

    void anEditKeepsWhatTheFormDoesNotShowAndYieldsToANewerOne()
    {
        Yard yard;
        yard.add("credentials", "{name: hf, secret: abcdef}");
        LibraryItem item =
            yard.add("templates",
                     "{name: t, description: \"two\\nlines\", command: [echo, 'a b'], environment: {image: i, "
                     "pullPolicy: Never},"
                     " env: {T: {credential: hf}}, code: /usr, link: [share], packages: [torch], models: [{name: m, "
                     "title: M}], outputs: [{name: "
                     "o, description: d}],"
                     " inputs: [{name: i, required: no}], parameters: [{name: p, type: choice, choices: ['a, b', c]}],"
                     " spec: {name: job, parameters: {q: '007'}}}");
        Console console(yard);
        console.click("Templates");
        console.click("Edit");
        console.finishDialog("Save");
        item.revision = 2;
        QCOMPARE(toJson(*libraryOf(yard).at(item.key())), toJson(item));

        console.click("Edit");
        QCOMPARE(yard.trainctl({"template", "edit", "t", "--title", "Theirs"}).exitCode, 0);
        console.click("Save");
        console.waitForText("has been changed since you opened it");
    }

    void usedByLeadsToItsUsersAndHoldsADeletionBack()
    {
        Yard yard;
        yard.add("credentials", "{name: hf, secret: hf_abcdef}");
        yard.add("templates", "{name: gated, command: 'true', env: {T: {credential: hf}}}");
        Console console(yard);
        console.click("Credentials");
        yard.submit("name: first\ntemplate: gated");
        QVERIFY(!console.isEnabled("Delete"));
        QVERIFY(!console.text().contains("hf_abcdef"));
        console.click("gated");
        console.waitForText("Templates\n");
        console.click("first");
        WAIT_UNTIL(console.table().isVisible() && console.table().selection().first().name == "first");
        console.click("Projects");
        QVERIFY(!console.isEnabled("Delete"));
        yard.add("projects", "{name: busy}");
        yard.run("true", "project: busy");
        console.click("busy");
        console.click("Delete");
        console.finishDialog("Delete");
        console.waitForText("cannot be deleted");
    }

    void theSwitcherFiltersEveryPage()
    {
        Yard yard;
        yard.add("projects", "name: speech");
        yard.add("compute", "{name: theirs, project: speech}");
        yard.run("true", "name: talk\nproject: speech");
        Console console(yard);
        console.choose("Project to show", "New project…");
        console.type("Name", "vision");
        console.finishDialog("Create");
        console.waitForText("No jobs in this project yet");
        yard.run("true", "name: look\nproject: vision");
        WAIT_UNTIL(console.listed() == QStringList{"look"});
        QCOMPARE(console.find<QAbstractButton>("All").text(), "All 1");

        console.click("Compute");
        QVERIFY(console.visible<QAbstractButton>("One CPU") && !console.visible<QAbstractButton>("theirs"));
        console.click("New compute resource");
        console.type("Name", "ours");
        console.finishDialog("Create");
        QVERIFY(libraryOf(yard).at({LibraryKind::Compute, "ours", "vision"}));
        console.click("New job");
        QVERIFY(console.find<QAbstractButton>("vision").isChecked());

        console.click("Compute");
        console.choose("Project to show", "All projects");
        QVERIFY(console.visible<QAbstractButton>("ours") && console.visible<QAbstractButton>("theirs"));
        QCOMPARE(console.listed().size(), 2);
    }

    void computeCardsSayWhereAndWhetherTheyStart()
    {
        Yard yard(Yard::twoGpus);
        yard.add("compute", "{name: pair, cpus: 0.1, gpus: 2, pricePerHour: 3}");
        yard.add("compute", "{name: eight, gpus: 8}");
        Console console(yard);
        console.click("Clusters");
        console.click("Edit");
        console.type("Location", "Building 4");
        console.finishDialog("Save");
        console.click("Compute");
        VERIFY_CONTAINS(cardText(console, "pair"), "Building 4\nStarts now");
        VERIFY_CONTAINS(cardText(console, "eight"), "Can never fit");
        yard.start("sleep 600", "compute: {cpus: 0.1, gpus: 1}");
        WAIT_UNTIL(cardText(console, "pair").contains("Waits\nNeeds 2 GPUs"));
    }

    void environmentsAreFoundWithTheirFrameworks()
    {
        Yard yard;
        Console console(yard);
        writeFile(yard.home() + "/miniforge3/envs/seg/conda-meta/history", {});
        writeFile(yard.home() + "/miniforge3/envs/seg/lib/python3.12/site-packages/torch-2.5.1.dist-info/METADATA", {});
        console.click("Environments");
        console.click("Find on this computer");
        console.waitForText("Added “seg”");
        VERIFY_CONTAINS(cardText(console, "seg"), "torch 2.5.1 · Python 3.12");
    }
};

TY_TEST(LibraryPageTest);

} // namespace ty::test

#include "LibraryPageTest.moc"
