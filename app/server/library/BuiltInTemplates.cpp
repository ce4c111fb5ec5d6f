#include "app/server/library/BuiltInTemplates.h"

#include "models/domain/library/ItemDocument.h"

#include <QResource>
#include <QUuid>

namespace ty::server {

const QList<LibraryItem>& builtInTemplates()
{
    static const QList<LibraryItem> templates = [] {
        const Result<DocumentNode> documents =
            parseDocument(QResource(":/templates/templates.yaml").uncompressedData());
        if (!documents)
            throw std::logic_error(documents.error().message.toStdString());
        QList<LibraryItem> items;
        for (const DocumentNode& document : documents->children) {
            const Result<LibraryItem> item = readLibraryItem(document, LibraryKind::Template);
            if (!item)
                throw std::logic_error(item.error().message.toStdString());
            items << *item;
            items.last().builtIn = true;
            items.last().id = QUuid::createUuidV5(QUuid(), "templates/" + item->name).toString(QUuid::WithoutBraces);
        }
        return items;
    }();
    return templates;
}

} // namespace ty::server
