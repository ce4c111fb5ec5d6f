#pragma once

#include "models/client/session/ServerSession.h"

#include <QWidget>

namespace ty::ui {

struct UploadOffer {
    QString name;
    QString source;
    QString cluster;
    QString target;
};

/// Copies a file or a folder of this computer to a cluster. Calls back with where it is, once it is whole.
void openUploadDialog(QWidget* parent, ServerSession& server, const UploadOffer& offer,
                      const std::function<void(const QString&)>& uploaded);

} // namespace ty::ui
