#pragma once

#include "app/server/storage/JobStore.h"
#include "app/server/telemetry/LogSearch.h"

#include <QTimer>

namespace ty::server {

/// Reads one task's log as it grows, for errors and for its last line. It takes a slice at a time, so that a flood
/// of output never holds the server up.
class LogMonitor : public QObject {
    Q_OBJECT
public:
    LogMonitor(TaskKey key, TaskFolder folder, JobStore& store, QObject* parent);

    void logGrew();
    /// Reads what is left, and then deletes itself.
    void finish();

signals:
    void errorFound(const ty::JobEvent& event);
    void lastOutputChanged(const QString& line);

private:
    void scan();

    TaskKey m_key;
    TaskFolder m_folder;
    JobStore& m_store;
    ScanProgress m_progress;
    qint64 m_savedBytes = 0;
    qint64 m_lastErrorLine = 0;
    QTimer m_scanTimer;
    QTimer m_outputTimer;
    bool m_finishing = false;
};

} // namespace ty::server
