#include "app/cli/support/ItemArgument.h"

#include "models/core/Text.h"
#include "models/domain/library/Library.h"

namespace ty::cli {

ItemArgument::ItemArgument(Command& command, LibraryKind kind)
    : kind(kind), name(command.text("NAME", "The name in the library")), project(command.project())
{
}

Result<LibraryItem> ItemArgument::find(Session& session) const
{
    const Page<LibraryItem> all = TRY(session.ask(session.api().library(kind, project)));
    const Library library{all.items};
    if (const LibraryItem* item = library.find(kind, name, project))
        return *item;
    QList<LibraryItem> named = all.items;
    named.removeIf([&](const LibraryItem& item) { return !Library{{item}}.find(kind, name, item.project); });
    if (named.size() == 1)
        return named.first();
    if (named.isEmpty())
        return Error{ErrorCode::NotFound, library.whyNotFound(kind, name, project)};
    return Error{ErrorCode::Conflict, Tr::tr("Several projects have their own %1 named %2. Say which with --project.")
                                          .arg(noun(kind), inQuotes(name))};
}

Result<LibraryItem> ItemArgument::findToChange(Session& session) const
{
    const LibraryItem item = TRY(find(session));
    TRY(item.checkProject(project));
    return item;
}

} // namespace ty::cli
