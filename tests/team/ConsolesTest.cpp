#include "tests/console/Console.h"
#include "tests/console/Pictures.h"
#include "tests/support/Team.h"
#include "ui/pages/queue/QueueTable.h"
#include "ui/widgets/Labels.h"

#include <QClipboard>
#include <QLineEdit>
#include <QRegularExpression>

namespace ty::test {

/// Consoles on laptops, signed in to one server over TLS.
class ConsolesTest : public QObject {
    Q_OBJECT

    static void signIn(Console& console, const Team& team, const QString& name, const QString& password)
    {
        console.chooseFromMenu("This computer", "Sign in to a team server…");
        console.type("Server", team.url().sliced(8));
        console.type("Name", name);
        console.type("Password", password);
        console.click("Sign in");
        QCOMPARE(QString(console.find<ui::TextBlock>("Fingerprint").content()).replace('\n', ':'), team.fingerprint());
        console.click("Trust and sign in");
        WAIT_UNTIL(console.server().isLive() && console.server().member().name == name);
    }

    static QString names(const QTableView& table)
    {
        return columnOf(table, QueueRows::Name).replaceInStrings(QRegularExpression(" · .*"), {}).join(", ");
    }

    static void draft(Console& console, const QString& name)
    {
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", name);
        console.click("Command");
        console.type("Command", "echo " + name + " >>~/order");
    }

    /// The personal server of the consoles' laptop.
    struct Laptop {
        Team team{Yard::oneGpu};
        Yard yard;
    };

private slots:
    void anAdminGrantsUrgencyAndReordersAResearchersJobs()
    {
        Laptop laptop;
        Team& team = laptop.team;
        team.add("cyd", "'*': admin", false);
        team.add("dee", "speech: researcher");
        const Job first = team.submit("dee", "sleep 600", "compute: {gpus: 1, cpus: 0.01}");
        team.submit("dee", "true", "name: theirs\ncompute: {gpus: 1, cpus: 0.01}");

        Console admin(laptop.yard, "admin");
        signIn(admin, team, "cyd", team.passwordOf("cyd"));
        admin.click("Access");
        admin.click("New member");
        admin.type("Name", "ada");
        admin.type("Unix account", "outsider");
        admin.choose("Role in vision", "Researcher");
        admin.click("Save");
        WAIT_UNTIL(admin.noteAt("Unix account").contains("usermod"));
        admin.type("Unix account", "ada");
        admin.click("Save");
        admin.waitForText("only this once");
        admin.finishDialog("Copy and close");

        Console researcher(laptop.yard, "researcher");
        signIn(researcher, team, "ada", QApplication::clipboard()->text());
        draft(researcher, "a");
        researcher.goToStep("Life cycle");
        researcher.waitForText("You need an admin's permission");
        QVERIFY(!researcher.isEnabled("Urgent"));
        auto& members = admin.find<ui::RowTable>("Members");
        WAIT_UNTIL(members.model()->rowCount() == 3);
        members.selectRow(0);
        admin.click("Allow urgent jobs");
        takePicture(admin.window(), "members");

        for (const QString name : {"a", "b", "c"}) {
            if (name != "a")
                draft(researcher, name);
            researcher.goToStep("Life cycle");
            researcher.click("Urgent");
            researcher.click("Create job");
            researcher.waitForStatus(name, "Queued");
        }
        QCOMPARE(researcher.listed(), (QStringList{"c", "b", "a"}));
        researcher.click("Queue");
        auto& seen = researcher.find<ui::QueueTable>();
        WAIT_UNTIL(names(seen) == "Urgent, a, b, c, Normal, Another project's job");
        seen.selectRow(3);
        QVERIFY(!researcher.isEnabled("Move to top") && !researcher.isEnabled("Pause queue"));

        admin.click("Queue");
        auto& table = admin.find<ui::QueueTable>();
        WAIT_UNTIL(names(table) == "Urgent, a, b, c, Normal, theirs");
        table.selectRow(3);
        admin.click("Move to top");
        WAIT_UNTIL(names(table).startsWith("Urgent, c, a, b"));
        table.selectRow(2);
        admin.click("Move down");
        WAIT_UNTIL(names(seen).startsWith("Urgent, c, b, a"));

        must(team["dee"].stop(first.id).wait());
        WAIT_UNTIL(readFile(team.homeOf("ada") + "/order").count('\n') == 3);
        QCOMPARE(readFile(team.homeOf("ada") + "/order"), "c\nb\na\n");
    }

    void codeAndDataComeFromTheLaptopAndPickersSayWhoseDisk()
    {
        Laptop laptop;
        Team& team = laptop.team;
        team.add("ada", "vision: researcher");
        laptop.yard.write("project/train.sh", "cat $TRAINYARD_DATA_IMAGES/a");
        laptop.yard.write("images/a", "pixels");
        Console console(laptop.yard);
        signIn(console, team, "ada", team.passwordOf("ada"));

        console.click("Use my own code");
        console.goToStep("Name");
        console.click("Choose the startup file");
        VERIFY_CONTAINS(QApplication::activeModalWidget()->windowTitle(), "on this computer");
        console.choosePath(laptop.yard.path("project/train.sh"));
        console.waitForText("is uploaded to 127.0.0.1");
        console.goToStep("Data sources");
        console.click("A folder, just this once");
        console.waitForText("On the disk of 127.0.0.1, as ada sees it");
        console.chooseFromMenu("Upload here", "A folder…");
        console.choosePath(laptop.yard.path("images"));
        WAIT_UNTIL(console.find<QAbstractButton>("Choose").toolTip().contains("/images"));
        takePicture(console.window(), "disk-browser");
        console.finishDialog("Choose");
        console.click("Create job");
        console.waitForStatus("train", "Completed");
        QCOMPARE(team.yard().log(must(team["ada"].jobs({}).wait()).items.first().id), "pixels");
    }

    void aViewerIsToldWhyAClustersNodesAreClosed()
    {
        Laptop laptop;
        Team& team = laptop.team;
        team.add("cyd", "vision: viewer", false);
        team.yard().add("clusters", "{name: hpc, ssh: 127.0.0.1}");
        Console console(laptop.yard);
        signIn(console, team, "cyd", team.passwordOf("cyd"));
        console.click("Nodes");
        console.choose("Cluster", "hpc");
        console.waitForText("This is not open to you");
    }

    void serversAreKeptSwitchedAndSignedInAgain()
    {
        Laptop laptop;
        Team& team = laptop.team;
        team.add("ada", "vision: researcher");
        team.submit("ada", "true", "name: remote");
        laptop.yard.run("true", "name: local");
        {
            Console console(laptop.yard);
            signIn(console, team, "ada", team.passwordOf("ada"));
            console.window().close();
        }
        Console console(laptop.yard);
        WAIT_UNTIL(console.listed() == QStringList{"remote"});
        console.window().resize(1280, 720);
        QVERIFY(!console.table().isColumnHidden(JobListModel::Owner));
        WAIT_UNTIL(console.table().columnViewportPosition(JobListModel::Created)
                       + console.table().columnWidth(JobListModel::Created)
                   <= console.table().viewport()->width());
        draft(console, "kept");
        console.chooseFromMenu("127.0.0.1", "This computer");
        WAIT_UNTIL(console.listed() == QStringList{"local"});
        console.chooseFromMenu("This computer", team.url().sliced(8));

        const QString password = must(team.yard().api().resetPassword("ada").wait()).password;
        console.waitForText("You are not signed in to 127.0.0.1.");
        console.click("Sign in");
        console.type("Password", team.passwordOf("ada"));
        console.click("Sign in");
        console.waitForText("The name or the password is wrong.");
        console.type("Password", password);
        console.finishDialog("Sign in");
        WAIT_UNTIL(console.server().isLive());
        QCOMPARE(console.find<QLineEdit>("Name").text(), "kept");

        team.yard().killServer();
        team.makeCertificate();
        team.start();
        console.waitForText("is not one that you have trusted");
        console.click("Sign in");
        console.type("Password", password);
        console.click("Sign in");
        console.waitForText("The certificate of 127.0.0.1 has changed");
        console.click("Trust and sign in");
        WAIT_UNTIL(console.server().isLive());

        console.chooseFromMenu("127.0.0.1", "Sign out ada");
        console.waitForText("You are not signed in");
        QVERIFY(console.listed().isEmpty());
    }
};

TY_TEST(ConsolesTest);

} // namespace ty::test

#include "ConsolesTest.moc"
