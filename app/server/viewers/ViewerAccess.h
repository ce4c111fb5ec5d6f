#pragma once

#include "app/server/viewers/ToolRecipe.h"

namespace ty::server {

/// Decides what becomes of a request that arrives at a viewer's port.
struct ViewerAccess {
    struct Verdict {
        QByteArray forward; ///< The head for the tool. If it is empty, the request gets `answer`.
        QByteArray answer;
    };

    QByteArray key;
    QByteArray cookieName;
    ToolPaths paths = ToolPaths::Relative;
    QByteArray authorization; ///< The tool's own header, which is added to each request.
    QByteArray apiToken;      ///< A header that holds it never reaches the tool.

    QByteArray base() const { return "/v/" + key; }
    /// `head` is without its empty last line.
    Verdict judge(const QByteArray& head) const;
};

QByteArray plainAnswer(const QByteArray& status, const QString& text, const QByteArray& headers = {});

} // namespace ty::server
