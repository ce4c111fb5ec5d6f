#pragma once

#include "app/server/host/RunnerVerbs.h"

#include <QLocalSocket>

namespace ty::server {

/// A connection to a port of the processes that have this marker. It ends without a byte if none of them listens there.
class TunnelSocket : public QLocalSocket {
public:
    TunnelSocket(const TaskFolder& folder, quint64 marker, int port, QObject* parent);
    ~TunnelSocket() override { disconnect(); }
};

} // namespace ty::server
