#pragma once

#include "app/cli/support/Command.h"

namespace ty::cli {

/// The arguments that name a library item.
struct ItemArgument {
    ItemArgument(Command& command, LibraryKind kind);

    /// Without --project, the shared item, or else the only one of that name.
    Result<LibraryItem> find(Session& session) const;
    Result<LibraryItem> findToChange(Session& session) const;

    LibraryKind kind;
    const QString& name;
    const QString& project;
};

} // namespace ty::cli
