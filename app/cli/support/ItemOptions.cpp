#include "app/cli/support/ItemOptions.h"

#include "app/cli/support/ItemOptionHelp.h"
#include "app/cli/support/Prompt.h"
#include "models/client/transfer/LocalFiles.h"
#include "models/core/Paths.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/presentation/FormFields.h"

#include <QDir>
#include <QRegularExpression>

namespace ty::cli {

ItemOptions::ItemOptions(Command& command, LibraryKind kind, bool isNew)
    : m_kind(kind), m_isNew(isNew),
      m_file(command.text("-f,--file FILE", "YAML or JSON with the item's keys, or - for standard input")),
      m_unset(command.texts("--unset KEY", "A key to remove; may be repeated", false))
{
    static const QRegularExpression capital("([A-Z])");
    QStringList declared{"secret"}; // A secret on a command line could be seen by every user.
    if (isNew)
        declared << "name";
    for (const FormEntry& entry : formEntries(kind)) {
        if (declared.contains(entry.key) || entry.editor == FormEntry::Editor::Lines)
            continue;
        declared << entry.key;
        const QString option =
            entry.key == "project" && !isNew ? "move-to" : QString(entry.key).replace(capital, "-\\1").toLower();
        const OptionHelp help = helpOfItemOption(option);
        m_values.emplace_back(entry.key, &command.text("--" + option.toStdString() + ' ' + help.value, help.text));
    }
    if (kind == LibraryKind::Cluster) {
        m_isSlurm =
            &command.flag("--slurm", "A Slurm cluster. Without --ssh, Slurm's commands are on the server's computer");
        m_isKubernetes =
            &command.flag("--kubernetes", "A Kubernetes cluster. Without --context, kubectl's current one is used");
    }
    if (kind == LibraryKind::Cluster || kind == LibraryKind::Compute)
        m_lists.addSlurmLists(command);
    if (kind == LibraryKind::Environment || kind == LibraryKind::Data)
        m_locations =
            &command.texts("--at CLUSTER=PATH", "Its path on a cluster. CLUSTER= removes that; may be repeated", false);
    if (kind == LibraryKind::Credential) {
        m_readsSecret =
            &command.flag("--secret-stdin", "Read the secret from standard input, as create does by default");
        m_secretFile = &command.text("--secret-file FILE", "Read the secret from this file");
    }
}

Result<QString> ItemOptions::askForSecret() const
{
    if (!m_secretFile->isEmpty() || !isInteractive()) {
        const QByteArray bytes = TRY(readSmallFile(m_secretFile->isEmpty() ? "-" : *m_secretFile));
        return decodeTextFile(bytes);
    }
    return askSecret(Tr::tr("Secret (not shown):"));
}

Result<> ItemOptions::applyLocations(DocumentNode& flat) const
{
    for (const QString& option : m_locations ? *m_locations : QStringList()) {
        if (option.indexOf('=') < 1)
            return Error::at({{"--at", Tr::tr("Give it as CLUSTER=PATH, such as hpc=/scratch/me/data.")}});
        DocumentNode locations = flat.value("locations").isNull() ? DocumentNode::map() : flat.value("locations");
        const QString path = absolutePath(option.section('=', 1), "~", "~");
        locations.set(option.section('=', 0, 0), path.isEmpty() ? DocumentNode() : DocumentNode::of(path));
        flat.set("locations", locations);
    }
    return {};
}

Result<LibraryItem> ItemOptions::applyTo(DocumentNode base, const QString& serversHome) const
{
    if (!m_file.isEmpty()) {
        const DocumentFile file = TRY(readDocumentFile(m_file));
        *m_document = file.document;
        DocumentNode whole = file.document;
        for (const char* key : {"name", "project"}) {
            if (whole.kind == DocumentNode::Kind::Map && !base.value(key).isNull()
                && (m_isNew || whole.value(key).isNull()))
                whole.set(key, base.value(key));
        }
        Result<LibraryItem> item = readLibraryItem(whole, m_kind);
        if (!item)
            return located(item.error());
        item->spec = withAbsolutePaths(item->spec, file.folder, serversHome);
        base = writeFlatItem(*item);
    }
    for (const QString& key : m_unset) {
        if (base.take(key).isNull())
            return Error::at({{"--unset", Tr::tr("It has no key %1 to remove.").arg(inQuotes(key))}});
    }
    for (const auto& [key, value] : m_values) {
        if (!value->isNull())
            base.set(key, value->isEmpty() || (key == "project" && *value == "all") ? DocumentNode()
                                                                                    : DocumentNode::of(*value));
    }
    base = m_lists.changed(base);
    if (m_isSlurm && *m_isSlurm)
        base.set("engine", DocumentNode::of(keyOf(EngineKind::Slurm)));
    if (m_isKubernetes && *m_isKubernetes)
        base.set("engine", DocumentNode::of(keyOf(EngineKind::Kubernetes)));
    TRY(applyLocations(base));
    if (m_kind == LibraryKind::Environment && base.value("kind").isNull() && base.value("image").isNull()
        && base.value("recipe").isNull())
        base.addText("kind", kindOfEnvironmentAt(absolutePath(base.value("path").text, QDir::currentPath())));
    if (m_readsSecret && (*m_readsSecret || !m_secretFile->isEmpty() || (m_isNew && base.value("secret").isNull()))) {
        const QString secret = TRY(askForSecret());
        if (secret.trimmed().isEmpty())
            return Error::at({{"secret", Tr::tr("Give the secret on standard input, or with --secret-file.")}});
        base.set("secret", DocumentNode::of(secret));
    }
    LibraryItem item = TRY(readLibraryItem(base, m_kind));
    item.spec = withAbsolutePaths(item.spec, QDir::currentPath(), serversHome);
    return item;
}

Error ItemOptions::located(const Error& error) const
{
    return withLines(error, *m_document);
}

} // namespace ty::cli
