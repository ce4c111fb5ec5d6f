#include "tests/console/Console.h"
#include "tests/console/Inspection.h"
#include "tests/console/Pictures.h"
#include "ui/theme/Theme.h"

#include <QAbstractItemView>
#include <QLineEdit>

namespace ty::test {

/// Visits every page, tab and step in both themes. The manual's pictures are taken on the way.
class TourTest : public QObject {
    Q_OBJECT

    static void look(Console& console, const QString& name)
    {
        for (const bool dark : {true, false}) {
            ui::theme::apply(dark);
            QCoreApplication::processEvents();
            takePicture(console.window(), name.toLower().replace(' ', '-') + (dark ? "-dark" : ""));
        }
        inspectWindow(console.window());
    }

    static void visitPages(Console& console, const QString& prefix)
    {
        for (const char* page : {"Queue", "Viewers", "Nodes", "Templates", "Environments", "Compute", "Data sources",
                                 "Credentials", "Projects", "Clusters", "Usage", "Access"}) {
            console.click(page);
            look(console, prefix + page);
        }
        for (const auto& [page, tab] : {std::pair("Usage", "Quotas"), {"Usage", "Disk"}, {"Access", "Audit log"}}) {
            console.click(page);
            console.click(tab);
            look(console, prefix + tab);
        }
        console.click("Jobs");
    }

    static void visitDetails(Console& console, const QString& job)
    {
        console.clickCell(job);
        auto& tabs = console.find<QTabBar>("Details");
        for (int i = 0; i < tabs.count(); ++i) {
            if (tabs.isTabVisible(i)) {
                console.openTab(tabs.tabText(i));
                look(console, job + ' ' + tabs.tabText(i));
            }
        }
    }

    static Job train(Yard& yard, const QString& name, const QString& more)
    {
        return yard.submit("template: fashion-mnist\nname: " + name + '\n' + more);
    }

private slots:
    void theEmptyPagesAndTheWizardFit()
    {
        Yard yard;
        Console console(yard);
        console.waitForText("Train your first model");
        look(console, "first start");
        visitPages(console, "empty ");
        console.click("New job");
        console.goToStep("Template");
        console.click("Fashion-MNIST");
        console.waitForText("python3 train.py");
        for (const QString step :
             {"Project", "Template", "Name", "Environment", "Compute", "Data sources", "Life cycle"}) {
            console.goToStep(step);
            look(console, "wizard " + step);
        }
    }

    void thePagesOfRealTrainingsFit()
    {
        Yard yard;
        const int epochs = takesPictures() ? 6 : 1;
        const double cpus = must(yard.api().serverInfo().wait()).machine.total.cpus();
        const QString half = QString("compute: {cpus: %1}\n").arg(cpus / 2);
        const QString all = QString("compute: {cpus: %1}\n").arg(cpus);
        train(yard, "rates",
              QString("parameters: {epochs: %1}\nsweep: {lr: [0.0005, 0.002, 0.008]}\n").arg(epochs) + half);
        yard.waitForEnd(train(yard, "too-wide", "parameters: {hidden: 90000000000}\n" + half).id);
        WAIT_UNTIL(must(yard.api().jobs({.status = "completed"}).wait()).items.size() == 3);
        const Job running = train(yard, "wide", "parameters: {epochs: 300, hidden: 512}\nstopGrace: 1s\n" + half);
        train(yard, "baseline", all);
        train(yard, "evaluation", "urgent: true\n" + all);
        yard.waitForLog(running.id, "epoch " + QByteArray::number(epochs + 1) + '/');

        Console console(yard);
        visitDetails(console, "wide");
        if (takesPictures()) {
            console.window().resize(1440, 900);
            console.openTab("Curves");
            takePicture(console.window(), "jobs");
            console.window().resize(1280, 720);
        }
        visitDetails(console, "too-wide");
        console.clickCell("rates");
        console.waitForText("3 jobs");
        look(console, "compare");
        console.press(Qt::Key_K, Qt::ControlModifier);
        console.type("A command, a page or a job", "wi");
        look(console, "palette");
        console.press(Qt::Key_Escape);
        console.press(Qt::Key_Comma, Qt::ControlModifier);
        look(console, "preferences");
        console.finishDialog("Close");
        visitPages(console, {});
    }
};

TY_TEST(TourTest);

} // namespace ty::test

#include "TourTest.moc"
