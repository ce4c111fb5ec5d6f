#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/forms/FormField.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <QProgressBar>

namespace ty::ui {

/// Chooses a tool for some jobs, shows it starting, and opens the browser once it answers. It goes with its dialog.
class ViewerDialog : public QObject {
    Q_OBJECT
public:
    enum class Purpose { Visualize, Connect };
    enum class Use { Browse, Copy };

    static void open(QWidget* parent, ServerSession& server, const QList<JobSummary>& jobs, Purpose purpose);
    /// Asks nothing, and starts at once.
    static void follow(QWidget* parent, ServerSession& server, const QString& title, const ViewerRequest& request,
                       Use use = Use::Browse);

private:
    ViewerDialog(QWidget* parent, ServerSession& server, const QString& title);
    Async<> offerTools(Purpose purpose);
    void showChoices();
    void readChoices();
    void request(Use use);
    void showOutcome(const Result<Viewer>& viewer, Use use);
    void say(const QString& text, ColorRole colorRole, bool isBusy = false);

    ServerSession& m_server;
    ViewerRequest m_request;
    QList<ViewerTool> m_tools;
    ComboBox* m_tool = new ComboBox(tr("Tool"));
    ComboBox* m_start = new ComboBox(tr("Start folder"));
    QLineEdit* m_path = makeLineEdit(tr("Such as code/runs"), Type::Code);
    QLineEdit* m_port = makeLineEdit(tr("Such as 8080"));
    FormField* m_startField = new FormField(tr("Start folder"), m_start);
    FormField* m_pathField = new FormField(tr("Folder"), m_path, tr("As in the Files tab."));
    FormField* m_portField = new FormField(tr("Port"), m_port, tr("On which the job serves a web page."));
    QWidget* m_choices = nullptr;
    QProgressBar* m_busy = makeProgressBar(tr("Starting"));
    QLabel* m_status = makeParagraph();
    QPushButton* m_copy = makeButton(tr("Copy link"));
    QPushButton* m_open = makeButton(tr("Open"), ButtonKind::Primary);
    QDialog* m_dialog = nullptr;
    LatestCall m_call;
};

} // namespace ty::ui
