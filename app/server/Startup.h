#pragma once

#include "app/common/system/File.h"
#include "models/core/DataFolder.h"
#include "models/core/Result.h"

#include <QObject>

namespace ty::server {

/// The way back to whoever started the server, who waits to hear that it is ready or why it is not.
class Starter {
public:
    /// Forks. The parent exits when the child has reported; only the child returns. Call before any thread exists.
    static Starter detach();

    bool isDetached() const { return m_detached; }
    void reportReady();
    void reportFailure(const QString& message);

private:
    sys::File m_pipe;
    bool m_detached = false;
};

void redirectOutputToLog(const DataFolder& data);

/// Makes SIGTERM and SIGINT quit the event loop. Call before any thread exists.
void quitOnSignals(QObject* parent);

} // namespace ty::server
