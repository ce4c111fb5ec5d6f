#pragma once

#include "app/server/api/Route.h"
#include "app/server/api/translation/Field.h"

#include <QJsonObject>

namespace ty::server::modelarts {

/// A template, and the note on what a template cannot hold.
struct Algorithm {
    LibraryItem item;
    QJsonObject note;

    /// By its id, or else by its name.
    static Result<Algorithm> find(const RouteCall& call, const QString& id);
    /// Replaces the parts that the body has.
    void read(Body& body, const RouteCall& call);
    QJsonObject write(const RouteCall& call) const;
    /// The values that `resource_requirements` allows for a key. None means any.
    QStringList requirement(const QString& key) const;
};

} // namespace ty::server::modelarts
