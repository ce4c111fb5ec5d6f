#pragma once

#include "models/domain/library/LibraryItem.h"

#include <QStringList>

namespace CLI {
class App;
}

// What is made from the declarations of the commands, so that it cannot differ from them.
namespace ty::cli {

/// trainctl(1), in roff.
QString manualPageOf(const CLI::App& app);
/// The tables of docs/trainctl.md, in Markdown.
QString referenceOf(const CLI::App& app);

struct Completion {
    QStringList words;
    bool takesJob = false;                ///< The names of jobs fit too.
    std::optional<LibraryKind> takesItem; ///< So do the names of these.
};
/// What can stand for the last of these words, which may be empty.
Completion completionOf(const CLI::App& app, const QStringList& words);

} // namespace ty::cli
