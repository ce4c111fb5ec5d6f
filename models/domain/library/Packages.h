#pragma once

#include <QStringList>

// The well-known packages of machine learning, by which an environment is matched with a script. They are named as in
// `site-packages`, which pip takes too.
namespace ty {

/// The frameworks come first.
const QStringList& knownPackages();

/// The package that has this top-level module. Empty if it is not a known one.
QString packageOfModule(const QString& module);

} // namespace ty
