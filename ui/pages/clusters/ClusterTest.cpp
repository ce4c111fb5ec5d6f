#include "ui/pages/clusters/ClusterTest.h"

#include "models/core/Text.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"

#include <QDialog>
#include <QLineEdit>
#include <QProgressBar>

namespace ty::ui {
namespace {

QWidget* makeStepRow(const ClusterStep& step)
{
    auto* mark = new QLabel;
    std::tuple look("check", ColorRole::Success, Tr::tr("Passed"));
    if (!step.ok)
        look = {"alert", ColorRole::Danger, Tr::tr("Failed")};
    else if (step.limited)
        look = {"alert", ColorRole::Warning, Tr::tr("Limited")};
    const auto& [name, colorRole, word] = look;
    mark->setPixmap(icon(name, colorRole).pixmap(16, 16));
    mark->setAccessibleName(word);
    QLabel* title =
        makeLabel(step.title, step.ok ? Type::Body : Type::Strong, step.ok ? ColorRole::Muted : ColorRole::Danger);
    title->setFixedWidth(140);
    auto* message = new TextBlock(step.message);
    message->setAccessibleName(step.title);
    return panel(row({{mark, 0, Qt::AlignTop}, {title, 0, Qt::AlignTop}, {message, 1}}));
}

class ClusterTester : public QObject {
public:
    ClusterTester(QWidget* parent, ServerSession& server, const QString& cluster) : m_server(server), m_cluster(cluster)
    {
        m_busy->setRange(0, 0);
        m_question->setAccessibleName(Tr::tr("ssh asks"));
        m_answer->setAccessibleName(Tr::tr("Answer"));
        m_answer->setEchoMode(QLineEdit::Password);
        m_asking = panel(column({makeLabel(Tr::tr("ssh asks"), Type::Body, ColorRole::Muted),
                                 panel(padded(column({m_question}), space::s), "well"), m_answer, m_advice},
                                6));
        m_dialog = openDialog(parent, Tr::tr("Connection to %1").arg(cluster),
                              column({m_busy, m_steps, m_asking, m_outcome}, space::m), {m_go});
        setParent(m_dialog);
        connect(m_go, &QPushButton::clicked, this, &ClusterTester::goOn);
        connect(m_dialog, &QDialog::rejected, this, [this] {
            if (m_status.prompt)
                m_server.api()
                    .answerPrompt(m_cluster, {m_status.prompt->id})
                    .then(&m_server, [](const Result<ClusterStatus>&) {});
        });
        // The question may lapse, or be answered in another window.
        connect(&server, &ServerSession::clustersChanged, this, [this] {
            if (m_status.prompt && m_server.statusOf(m_cluster).prompt != m_status.prompt)
                await(m_server.api().clusterStatus(m_cluster));
        });
        await(server.api().testCluster(cluster));
    }

private:
    bool hasPassed() const
    {
        return m_status.state == ClusterState::Ready && std::ranges::all_of(m_status.steps, &ClusterStep::ok);
    }

    void goOn()
    {
        m_answered = m_status.prompt.value_or(ClusterPrompt{}).text;
        if (m_status.prompt)
            await(m_server.api().answerPrompt(
                m_cluster, {m_status.prompt->id, m_status.prompt->confirms ? "yes" : m_answer->text()}));
        else if (hasPassed())
            m_dialog->accept();
        else
            await(m_server.api().testCluster(m_cluster));
    }

    void await(Call<ClusterStatus> call)
    {
        present({m_cluster, ClusterState::Connecting});
        call.then(m_call.next(), [this](const Result<ClusterStatus>& status) {
            present(status ? *status : ClusterStatus{m_cluster});
            if (!status)
                m_outcome->announce(status.error().message);
        });
    }

    void present(const ClusterStatus& status)
    {
        m_status = status;
        const bool isBusy = status.state == ClusterState::Connecting;
        const bool confirms = status.prompt && status.prompt->confirms;
        m_busy->setVisible(isBusy);
        m_outcome->hide();
        clearLayout(m_steps);
        for (const ClusterStep& step : status.prompt ? QList<ClusterStep>() : status.steps)
            m_steps->addWidget(makeStepRow(step));

        m_asking->setVisible(status.prompt.has_value());
        m_question->setContent(status.prompt.value_or(ClusterPrompt{}).text);
        m_answer->clear();
        m_answer->setVisible(!confirms);
        const bool wasRefused = !confirms && status.prompt && status.prompt->text == m_answered;
        setColorRole(m_advice, wasRefused ? ColorRole::Danger : ColorRole::Muted);
        restyle(m_answer, "invalid", wasRefused);
        QString advice = Tr::tr("It goes to ssh, and is not stored.");
        if (confirms)
            advice = Tr::tr("Compare the fingerprint with the one that the cluster's admins have published.");
        else if (wasRefused)
            advice = Tr::tr("That was not accepted. Try again.");
        m_advice->setText(advice);
        QString action = Tr::tr("Test again");
        if (confirms)
            action = Tr::tr("Trust this host");
        else if (status.prompt)
            action = Tr::tr("Sign in");
        else if (hasPassed())
            action = Tr::tr("Done");
        else if (isBusy)
            action = Tr::tr("Connecting…");
        setLabel(m_go, action);
        m_go->setEnabled(!isBusy);
        auto* cancel = m_dialog->cancelButton();
        setLabel(cancel, status.prompt ? Tr::tr("Cancel") : Tr::tr("Close"));
        cancel->setVisible(!hasPassed());
        // A stray Enter must not trust a host.
        QWidget* focused = m_go;
        if (confirms || isBusy)
            focused = cancel;
        else if (status.prompt)
            focused = m_answer;
        focused->setFocus();
    }

    ServerSession& m_server;
    QString m_cluster;
    QString m_answered; ///< ssh says nothing of a wrong answer, and only asks again.
    ClusterStatus m_status;
    LatestCall m_call;
    Dialog* m_dialog = nullptr;
    QProgressBar* m_busy = makeProgressBar(Tr::tr("Connecting"));
    QBoxLayout* m_steps = column({});
    QWidget* m_asking = nullptr;
    TextBlock* m_question = new TextBlock({}, Type::Code);
    QLineEdit* m_answer = makeLineEdit();
    QLabel* m_advice = makeParagraph({}, Type::Caption);
    Banner* m_outcome = new Banner;
    QPushButton* m_go = makeButton(QString(), ButtonKind::Primary);
};

} // namespace

void openClusterTest(QWidget* parent, ServerSession& server, const QString& cluster)
{
    new ClusterTester(parent, server, cluster);
}

} // namespace ty::ui
