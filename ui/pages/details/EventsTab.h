#pragma once

#include "models/viewmodels/jobs/EventListModel.h"

#include <QWidget>

namespace ty::ui {

class EventsTab : public QWidget {
    Q_OBJECT
public:
    explicit EventsTab(JobWatch& watch);

signals:
    void logLineRequested(const ty::JobEvent& event);

private:
    QWidget* makeTable();

    EventListModel* m_events;
};

} // namespace ty::ui
