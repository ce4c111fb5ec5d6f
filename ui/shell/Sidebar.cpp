#include "ui/shell/Sidebar.h"

#include "models/core/Text.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAction>
#include <QProgressBar>

namespace ty::ui {
namespace {

class Meter : public QWidget {
public:
    explicit Meter(const QString& name)
        : m_figure(makeLabel({}, Type::Caption, ColorRole::Muted)), m_bar(makeProgressBar(name))
    {
        setLayout(column({row({makeLabel(name, Type::Caption), stretch, m_figure}), m_bar}, space::xs));
    }

    void setUse(double used, double total, const QString& unit = {})
    {
        const auto rounded = [](double value) { return QString::number(std::round(value * 10) / 10); };
        m_figure->setText(total > 0 ? Tr::tr("%1 of %2").arg(rounded(used), rounded(total)) + unit : Tr::tr("none"));
        m_bar->setVisible(total > 0);
        m_bar->setValue(total > 0 ? qRound(std::min(1.0, used / total) * 100) : 0);
    }

private:
    QLabel* m_figure;
    QProgressBar* m_bar;
};

QWidget* makeMeters(ServerSession& server)
{
    auto* cpus = new Meter(Tr::tr("CPUs"));
    auto* memory = new Meter(Tr::tr("Memory"));
    auto* gpus = new Meter(Tr::tr("GPUs"));
    QWidget* meters = panel(padded(
        column({makeLabel(Tr::tr("Reserved by jobs"), Type::Caption, ColorRole::Muted), cpus, memory, gpus}, 10), 10));
    meters->hide();
    QObject::connect(&server, &ServerSession::machineChanged, meters, [=, &server] {
        const Machine& machine = server.info().machine;
        cpus->setUse(machine.reserved.cpus(), machine.total.cpus());
        memory->setUse(static_cast<double>(machine.reserved.memory) / GiB,
                       static_cast<double>(machine.total.memory) / GiB, " GiB");
        gpus->setUse(machine.reserved.gpus, machine.total.gpus);
        QStringList names;
        for (const Gpu& gpu : machine.gpus)
            names << gpu.name;
        gpus->setToolTip(plainTip(names.isEmpty() ? machine.gpuProblem : names.join('\n')));
    });
    return meters;
}

QWidget* makeConnectionButton(ServerSession& server, QMenu* menu)
{
    QPushButton* button = makeButton(server.placeName(), ButtonKind::Nav, "dot");
    button->setText(button->fontMetrics().elidedText(server.placeName(), Qt::ElideRight, 104));
    attachMenu(button, menu);
    auto* arrow = new QLabel;
    arrow->setPixmap(icon("up", ColorRole::Disabled).pixmap(QSize(14, 14), 2));
    button->setLayout(padded(row({stretch, arrow}), {0, 0, space::s, 0}));
    QObject::connect(&server, &ServerSession::stateChanged, button, [button, &server] {
        button->setIcon(icon("dot", server.isLive() ? ColorRole::Success : ColorRole::Danger));
        button->setToolTip(plainTip(
            server.isLive() ? Tr::tr("Connected to %1 as %2")
                                  .arg(server.isRemote() ? server.api().locator().remote->url : server.info().url,
                                       server.info().user)
                            : server.problem()));
    });
    return button;
}

} // namespace

Sidebar::Sidebar(ServerSession& server, QWidget* switcher, const QList<QAction*>& pages, QMenu* menu)
    : m_server(server), m_meters(makeMeters(server))
{
    auto* logo = new QLabel;
    logo->setPixmap(icon("trainyard").pixmap(QSize(22, 22), 2));
    QBoxLayout* links = column({}, 1);
    for (QAction* page : pages) {
        if (page->isSeparator()) {
            links->addLayout(padded(row({makeLabel(page->text(), Type::Caption, ColorRole::Muted)}), {10, 10, 0, 3}));
            continue;
        }
        QPushButton* button = makeButton(page, ButtonKind::Nav);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(page->isChecked());
        connect(page, &QAction::toggled, button, &QPushButton::setChecked);
        QLabel* count = makeLabel({}, Type::Caption, ColorRole::Muted);
        button->setLayout(padded(row({stretch, count}), {0, 0, 10, 0}));
        connect(page, &QAction::changed, count, [page, count] {
            count->setText(page->data().toInt() > 0 ? QLocale().toString(page->data().toInt()) : QString());
        });
        links->addWidget(button);
    }
    QLayout* brand = padded(row({logo, makeLabel("Trainyard", Type::Heading), stretch}), {space::s, 10, 0, space::xs});
    links->addStretch();
    m_links = links;
    setLayout(
        padded(column({brand, switcher, {scrolling(links), 1}, m_meters, makeConnectionButton(server, menu)}), 10));
    setProperty("look", "sidebar");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(184);
    setMinimumHeight(566);
    connect(&server, &ServerSession::machineChanged, this, &Sidebar::fitMeters);
}

/// In a low window the meters give way to the pages.
void Sidebar::fitMeters()
{
    constexpr int around = 150; // The name, the switcher and the connection.
    m_meters->setVisible(!m_server.info().machine.name.isEmpty()
                         && height() >= around + m_links->sizeHint().height() + m_meters->sizeHint().height());
}

} // namespace ty::ui
