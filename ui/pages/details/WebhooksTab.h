#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/Refresher.h"
#include "models/viewmodels/TextTable.h"
#include "ui/widgets/Notices.h"

#include <QStackedWidget>
#include <QWidget>

class QComboBox;

namespace ty::ui {

/// What the job's webhooks have sent, and what still waits.
class WebhooksTab : public QWidget {
    Q_OBJECT

public:
    explicit WebhooksTab(JobWatch& watch);

protected:
    void showEvent(QShowEvent*) override { m_refresher.setActive(true); }
    void hideEvent(QHideEvent*) override { m_refresher.setActive(false); }

private:
    enum Column { When, Event, State, Receiver, Outcome };

    QWidget* makeTable();
    void fetch(QObject* owner);
    void showDeliveries(const QList<Delivery>& deliveries);

    JobWatch& m_watch;
    Refresher m_refresher;
    QList<Delivery> m_deliveries;
    TextTable* m_rows = new TextTable({tr("Time"), tr("Event"), tr("State"), tr("Receiver"), tr("Last try")}, this);
    QComboBox* m_receivers;
    Placeholder* m_placeholder = new Placeholder;
    QStackedWidget* m_body = new QStackedWidget;
};

} // namespace ty::ui
