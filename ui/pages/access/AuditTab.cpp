#include "ui/pages/access/AuditTab.h"

#include "models/core/Text.h"
#include "ui/widgets/Layout.h"

#include <QAction>
#include <QHeaderView>

namespace ty::ui {

AuditTab::AuditTab(ServerSession& server)
    : LivePage(server, std::chrono::minutes(1)), m_rows(new TextTable({tr("Time"), tr("Who"), tr("What")}, this)),
      m_table(new RowTable(
          m_rows, tr("Audit entries"),
          [](const QModelIndex& index) { return CellLook{index.column() == 0 ? ColorRole::Muted : ColorRole::Text}; })),
      m_newer(new QAction(tr("Newer"), this)), m_older(new QAction(tr("Older"), this))
{
    m_table->setColumnWidth(0, 170);
    m_table->setColumnWidth(1, 220);
    m_table->horizontalHeader()->setStretchLastSection(true);
    setLayout(column({row({{m_search, 20}, stretch, makeButton(m_newer), makeButton(m_older)}),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));
    connect(&server, &ServerSession::auditGrew, this, &AuditTab::reload);
    connect(m_search, &QLineEdit::textChanged, this, &AuditTab::showEntries);
    addAction(tr("Search"), QKeySequence::Find, m_search, qOverload<>(&QWidget::setFocus));
    connect(m_newer, &QAction::triggered, this, [this] { turnTo(m_cursors.mid(0, m_cursors.size() - 1)); });
    connect(m_older, &QAction::triggered, this,
            [this] { turnTo(m_cursors + QStringList(m_page.next.value_or(QString()))); });
}

void AuditTab::turnTo(const QStringList& cursors)
{
    m_cursors = cursors;
    m_page.next.reset();
    offerActions();
    m_table->scrollToTop();
    reload();
}

void AuditTab::fetch(QObject* owner)
{
    load(server().api().audit(m_cursors.value(m_cursors.size() - 1)), owner, [this](const Page<AuditEntry>& page) {
        m_page = page;
        showEntries();
    });
}

void AuditTab::showEntries()
{
    QStringList keys;
    QList<QStringList> rows;
    for (const AuditEntry& entry : std::as_const(m_page.items)) {
        const QStringList cells{QLocale().toString(toLocal(entry.time), "d MMM yyyy HH:mm:ss"), entry.actor(),
                                entry.message};
        if (!matchesWords((cells + QStringList{entry.action, entry.subject}).join(' '), m_search->text()))
            continue;
        keys << toIso(entry.time) + entry.action + entry.subject;
        rows << cells;
    }
    m_rows->setRows(keys, rows);
    if (m_page.items.isEmpty())
        setEmptyText("shield", tr("Nothing has been logged"),
                     tr("Sign-ins, changes to members, stops, deletes, changes to the queue and its rules, and tokens "
                        "are listed here, with who did it."));
    else
        setEmptyText("search", tr("No entry on this page matches"));
}

void AuditTab::offerActions()
{
    offer(m_newer, tr("The entries after these"), reasonIf(m_cursors.isEmpty(), tr("These are the newest.")));
    offer(m_older, tr("The entries before these"), reasonIf(!m_page.next, tr("There are no older ones.")));
}

} // namespace ty::ui
