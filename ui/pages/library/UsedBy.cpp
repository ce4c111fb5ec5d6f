#include "ui/pages/library/UsedBy.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StatusPill.h"

namespace ty::ui {

UsedBy::UsedBy(ServerSession& server) : m_server(server), m_list(column({}, 2))
{
    setLayout(column({makeLabel(tr("Used by"), Type::Strong), m_list}, 6));
    connect(&server, &ServerSession::jobChanged, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::jobDeleted, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::libraryChanged, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::stateChanged, this, [this] {
        if (m_shown)
            showUses(ItemUses(*m_shown));
        m_refresher.request();
    });
}

void UsedBy::setItem(const ItemKey& key)
{
    if (std::exchange(m_key, key) == key)
        return;
    m_shown.reset();
    clearLayout(m_list);
    m_refresher.restart();
}

void UsedBy::load(QObject* owner)
{
    if (m_key.name.isEmpty()) {
        m_refresher.finished();
        return;
    }
    m_server.api().usesOf(m_key).then(owner, [this](const Result<ItemUses>& uses) {
        m_refresher.finished();
        if (uses && m_shown != *uses) {
            showUses(*uses);
        } else if (!uses && !m_shown) {
            clearLayout(m_list);
            m_list->addWidget(makeParagraph(uses.error().message));
        }
    });
}

void UsedBy::showUses(const ItemUses& uses)
{
    m_shown = uses;
    clearLayout(m_list);
    for (const ItemKey& key : uses.items)
        addLink(key.name, makeLabel(noun(key.kind), Type::Caption, ColorRole::Muted),
                [this, key] { emit itemRequested(key); });
    for (const ItemUses::Use& job : uses.jobs)
        addLink(job.name, new StatusPill(Pill::of(job.status, !m_server.isLive())),
                [this, id = job.id] { emit jobRequested(id); });
    if (const qint64 more = uses.jobCount - uses.jobs.size(); more > 0)
        m_list->addWidget(makeParagraph(tr("And %L1 more").arg(more)));
    if (m_list->count() == 0)
        m_list->addWidget(makeParagraph(tr("Nothing uses it yet.")));
}

void UsedBy::addLink(const QString& text, QWidget* beside, const std::function<void()>& follow)
{
    QPushButton* link =
        makeButton(fontMetrics().elidedText(text, Qt::ElideMiddle, 180).replace('&', "&&"), ButtonKind::Link);
    link->setAccessibleName(text);
    link->setToolTip(plainTip(text));
    link->setCursor(Qt::PointingHandCursor);
    // Queued, since following a link may rebuild this list.
    connect(link, &QPushButton::clicked, this, follow, Qt::QueuedConnection);
    m_list->addLayout(row({link, stretch, beside}));
}

} // namespace ty::ui
