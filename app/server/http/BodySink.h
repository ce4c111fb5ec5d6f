#pragma once

#include "app/server/http/HttpServer.h"

#include <QFile>

namespace ty::http {

/// Gathers a request's body in memory or in a file, within its rule's limit.
class BodySink {
public:
    /// `declared` is the length that the request gives, or 0.
    Result<> begin(const BodyRule& rule, std::uint64_t declared);
    Result<> take(QByteArrayView bytes);
    void finishInto(Request& request);
    /// Removes a file that has not been finished.
    void discard();

private:
    BodyRule m_rule;
    qint64 m_count = 0;
    QByteArray m_bytes;
    std::unique_ptr<QFile> m_file;
};

} // namespace ty::http
