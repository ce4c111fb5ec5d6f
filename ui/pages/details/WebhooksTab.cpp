#include "ui/pages/details/WebhooksTab.h"

#include "ui/pages/common/WebhookTools.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/RowTable.h"

#include <QHeaderView>

namespace ty::ui {
namespace {

Pill pillOf(DeliveryState state)
{
    if (state == DeliveryState::Pending)
        return {"clock", WebhooksTab::tr("Pending"), theme::toneOf(JobStatus::Queued)};
    if (state == DeliveryState::Delivered)
        return {"check", WebhooksTab::tr("Delivered"), theme::toneOf(JobStatus::Completed)};
    return Pill::of(JobStatus::Failed);
}

QString lastTryText(const Delivery& delivery)
{
    if (delivery.tries == 0 || !delivery.nextTryAt)
        return delivery.tries > 1
                   ? WebhooksTab::tr("%1 That was try %2.").arg(delivery.message, QString::number(delivery.tries))
                   : delivery.message;
    return WebhooksTab::tr("Next try at %2. %1")
        .arg(delivery.message, QLocale().toString(toLocal(*delivery.nextTryAt), "HH:mm:ss"));
}

} // namespace

WebhooksTab::WebhooksTab(JobWatch& watch)
    : m_watch(watch), m_refresher(std::chrono::milliseconds(300), [this](QObject* owner) { fetch(owner); }),
      m_receivers(new ComboBox(tr("Receiver")))
{
    m_receivers->setFixedWidth(280);
    m_body->addWidget(m_placeholder);
    m_body->addWidget(makeTable());
    QBoxLayout* tester = row({});
    setLayout(column({padded(row({m_receivers, {tester, 1}, makeSigningKeyButton(watch.server())}),
                             {space::l, space::m, space::l, 0}),
                      {m_body, 1}},
                     0));

    connect(&watch, &JobWatch::deliveriesChanged, &m_refresher, &Refresher::request);
    connect(&watch.server(), &ServerSession::stateChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::switched, this, [this, tester] {
        m_receivers->clear();
        clearLayout(tester);
        showDeliveries({});
        m_placeholder->setMessage({}, tr("Loading…"));
        m_refresher.restart();
    });
    connect(&watch, &JobWatch::jobChanged, this, [this, tester](const Job& job) {
        if (m_receivers->count() > 0 || job.spec.receivers().isEmpty())
            return;
        for (const Webhook& webhook : job.spec.receivers())
            m_receivers->addItem(webhook.url);
        tester->addWidget(makeWebhookTester(m_watch.server(), [this, spec = job.spec] {
            return std::pair(spec.receivers().value(m_receivers->currentIndex()), spec);
        }));
        renewTabOrder(this);
    });
}

QWidget* WebhooksTab::makeTable()
{
    auto* table = new RowTable(m_rows, tr("Deliveries"), [this](const QModelIndex& index) -> CellLook {
        if (index.column() == State)
            return {.pill = pillOf(m_deliveries.value(index.row()).state)};
        return {index.column() == When || index.column() == Receiver ? ColorRole::Muted : ColorRole::Text};
    });
    table->verticalHeader()->setDefaultSectionSize(30);
    table->setColumnWidths(Outcome, {{When, 136}, {Event, 140}, {State, 110}, {Receiver, 220}});
    return table;
}

void WebhooksTab::fetch(QObject* owner)
{
    if (!m_watch.job()) {
        m_refresher.finished();
        return;
    }
    m_watch.server().api().deliveries(m_watch.id()).then(owner, [this](const Result<Page<Delivery>>& page) {
        m_refresher.finished();
        if (!page) {
            m_placeholder->setError(m_watch.server().isLive(), tr("The deliveries could not be listed"),
                                    page.error().message);
            return;
        }
        m_placeholder->setMessage({}, tr("Nothing has been sent yet"));
        showDeliveries(page->items);
    });
}

void WebhooksTab::showDeliveries(const QList<Delivery>& deliveries)
{
    m_deliveries = deliveries;
    fillRows(*m_rows, deliveries, &Delivery::id, [](const Delivery& delivery) {
        return QStringList{QLocale().toString(toLocal(delivery.createdAt), "d MMM HH:mm:ss"), delivery.subject(),
                           keyOf(delivery.state), delivery.url, lastTryText(delivery)};
    });
    m_body->setCurrentIndex(deliveries.isEmpty() ? 0 : 1);
}

} // namespace ty::ui
