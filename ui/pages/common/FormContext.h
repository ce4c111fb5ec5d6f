#pragma once

#include "models/client/session/ServerSession.h"
#include "models/document/Document.h"

#include <QWidget>

namespace ty::ui {

/// What a form's pickers need to offer the library's items.
struct FormContext {
    using Created = std::function<void(const LibraryItem&)>;

    ServerSession* server = nullptr;
    /// The project whose items can be used.
    std::function<QString()> project;
    /// Lets the user make an item that the project can use, starting from `seed`.
    std::function<void(QWidget* parent, LibraryKind kind, const DocumentNode& seed, const Created& created)> create;
    /// On whose disk the form's paths are, if that can be a cluster's.
    std::function<QString()> cluster;
};

} // namespace ty::ui
