#include "ui/pages/common/LivePage.h"

#include "models/document/FieldErrors.h"

namespace ty::ui {

LivePage::LivePage(ServerSession& server, std::chrono::milliseconds rest)
    : m_server(server), m_refresher(rest, [this](QObject* owner) { fetch(owner); })
{
    setLoading();
    connect(&server, &ServerSession::jobChanged, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::jobChanged, this, [this] { m_isBehind |= !isVisible(); });
    connect(&server, &ServerSession::jobDeleted, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::machineChanged, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::clustersChanged, &m_refresher, &Refresher::request);
    connect(&server, &ServerSession::queueChanged, this, &LivePage::reload);
    m_clock.callOnTimeout(this, &LivePage::reload);
    for (const auto signal : {&ServerSession::stateChanged, &ServerSession::rightsChanged})
        connect(&server, signal, this, [this] {
            reload();
            offerActions();
        });
}

void LivePage::showEvent(QShowEvent*)
{
    m_refresher.setActive(true);
    reload();
    offerActions();
}

void LivePage::hideEvent(QHideEvent*)
{
    m_refresher.setActive(false);
}

/// The window's own banner tells of a lost connection.
void LivePage::noteLoadError(const Error& error)
{
    if (std::exchange(m_isBehind, false))
        forget();
    const bool isClosed = error.code == ErrorCode::Forbidden;
    m_placeholder->setMessage(isClosed ? "shield" : "alert",
                              isClosed ? tr("This is not open to you") : tr("This could not be loaded"),
                              messagesOrText(error));
    m_tellsOfLoadError = m_server.isLive() && !m_placeholder->isVisible();
    if (m_tellsOfLoadError)
        m_notice->announce(messagesOrText(error));
}

QWidget* LivePage::makeTableCard(RowTable* table)
{
    QStackedWidget* card = makeCardOf(m_placeholder, table);
    card->setMinimumHeight(140);
    const auto follow = [card, table] { card->setCurrentIndex(table->model()->rowCount() > 0 ? 1 : 0); };
    connect(table->model(), &QAbstractItemModel::rowsInserted, card, follow);
    connect(table->model(), &QAbstractItemModel::rowsRemoved, card, follow);
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &LivePage::offerActions);
    setFocusProxy(table);
    return card;
}

void LivePage::setEmptyText(const QString& iconName, const QString& title, const QString& detail)
{
    m_placeholder->setMessage(iconName, title, detail);
}

} // namespace ty::ui
