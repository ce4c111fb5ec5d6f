#pragma once

#include "models/client/LiveServer.h"

#include <QWidget>

namespace ty::ui {

class DiskTab;
class HoursTab;

/// What projects and members have used, what they may use, and what takes the disk.
class UsagePage : public QWidget {
    Q_OBJECT

public:
    explicit UsagePage(LiveServer& server);
    void setProject(const QString& project);

signals:
    void jobRequested(const QString& id);

private:
    HoursTab* m_hours;
    DiskTab* m_disk;
};

} // namespace ty::ui
