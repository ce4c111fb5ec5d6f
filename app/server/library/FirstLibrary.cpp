#include "app/server/library/FirstLibrary.h"

#include "app/server/library/EnvironmentSearch.h"
#include "models/core/Text.h"
#include "models/domain/library/FirstSizes.h"
#include "models/domain/library/ItemDocument.h"

#include <QResource>
#include <QUuid>

namespace ty::server {
namespace {

constexpr QLatin1String fashionMnist("fashion-mnist");
constexpr QLatin1String fashionMnistFolder("/usr/share/datasets/fashion-mnist");

void addEnvironments(Library& library, const Account& account)
{
    const auto add = [&library](const Environment& environment, const QString& title, const QString& description) {
        library.items << LibraryItem{
            LibraryKind::Environment, environment.name, title, description, {.environment = environment}};
    };
    add({"host", EnvironmentKind::Host}, Tr::tr("This computer"), Tr::tr("The programs installed here"));
    add({"system-python", EnvironmentKind::Host, "/usr/bin"}, Tr::tr("System Python"), {});
    library.items << newEnvironments(account, library);
}

QList<LibraryItem> bundledItems(LibraryKind kind, const QString& resource)
{
    const Result<DocumentNode> documents = parseDocument(QResource(resource).uncompressedData());
    if (!documents)
        throw std::logic_error(documents.error().message.toStdString());
    QList<LibraryItem> items;
    for (const DocumentNode& document : documents->children) {
        const Result<LibraryItem> item = readLibraryItem(document, kind);
        if (!item)
            throw std::logic_error(item.error().message.toStdString());
        items << *item;
        items.last().builtIn = true;
        items.last().id = QUuid::createUuidV5(QUuid(), keyOf(kind) + '/' + item->name).toString(QUuid::WithoutBraces);
    }
    return items;
}

} // namespace

Library firstLibrary(const Account& account, const Machine& machine)
{
    Library library;
    library.items << LibraryItem{LibraryKind::Project,
                                 defaultProject,
                                 defaultProject,
                                 Tr::tr("Jobs that name no other project"),
                                 {.project = defaultProject}};
    addEnvironments(library, account);
    addFirstSizes(library, machine);
    library.items << LibraryItem{
        LibraryKind::Data,
        fashionMnist,
        Tr::tr("Fashion-MNIST"),
        Tr::tr("70,000 pictures of clothes, by Zalando Research"),
        {.data = QList<DataSource>{{.name = fashionMnist, .path = fashionMnistFolder, .format = "idx"}}}};
    for (LibraryItem& item : library.items)
        item.revision = 1;
    return library;
}

const QList<LibraryItem>& builtInItems()
{
    static const QList<LibraryItem> items =
        bundledItems(LibraryKind::Template, ":/templates/templates.yaml")
        + bundledItems(LibraryKind::Environment, ":/environments/environments.yaml");
    return items;
}

} // namespace ty::server
