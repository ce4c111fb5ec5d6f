#include "app/server/viewers/ToolRecipe.h"

#include "models/core/Limits.h"
#include "models/document/KeyTable.h"

#include <QFile>

namespace ty::server {

Result<QList<ToolRecipe>> toolRecipes(const DataFolder& data)
{
    using T = ToolRecipe;
    static const QList<Key<T>> keys{wordKey("name", &T::name),
                                    wordKey("title", &T::title),
                                    switchKey("runsInJob", &T::runsInJob),
                                    wordKey("framework", &T::framework),
                                    wordKey("folder", &T::folder),
                                    wordKey("program", &T::program),
                                    wordKey("install", &T::install),
                                    textKey("command", &T::command),
                                    wordKey("authorization", &T::authorization),
                                    choiceKey("paths", &T::paths),
                                    wordKey("readyAt", &T::readyAt),
                                    wordKey("page", &T::page)};
    const auto readRecipe = [](const FieldReader& in) {
        T recipe;
        if (in.expectMap("name: aim"))
            readKeys(in, keys, recipe);
        if (recipe.name.isEmpty() || (recipe.command.isEmpty() && !recipe.runsInJob))
            in.refuse(Tr::tr("A tool needs a name and a command."));
        return recipe;
    };

    QList<T> recipes;
    for (const QString& path : {QString(":/viewers.yaml"), data.path + "/viewers.yaml"}) {
        QFile file(path);
        const Result<DocumentNode> document =
            parseDocument(file.open(QIODevice::ReadOnly) ? file.read(limits::documentBytes + 1) : QByteArray());
        QList<FieldError> errors;
        for (const T& recipe :
             document && !document->isNull() ? FieldReader(*document, errors).listOf<T>(readRecipe) : QList<T>()) {
            const auto same = std::ranges::find(recipes, recipe.name, &T::name);
            (same == recipes.end() ? recipes.emplace_back() : *same) = recipe;
        }
        if (!document || !errors.isEmpty())
            return Error{ErrorCode::Invalid, path + ": " + (document ? Error::at(errors) : document.error()).message};
    }
    return recipes;
}

} // namespace ty::server
