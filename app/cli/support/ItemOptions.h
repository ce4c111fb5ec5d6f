#pragma once

#include "app/cli/support/Command.h"
#include "app/cli/support/KeyOptions.h"
#include "models/document/Document.h"

namespace ty::cli {

/// The options with which `create` and `edit` describe a library item: one for each of its keys, and a file.
class ItemOptions {
public:
    ItemOptions(Command& command, LibraryKind kind, bool isNew);

    /// `base` with the file's keys and then the options over it. Its paths are absolute.
    Result<LibraryItem> applyTo(DocumentNode base, const QString& serversHome) const;
    /// Gives the errors the lines of the file.
    Error located(const Error& error) const;

private:
    Result<QString> askForSecret() const;
    Result<> applyLocations(DocumentNode& flat) const;

    LibraryKind m_kind;
    bool m_isNew;
    const QString& m_file;
    const QStringList& m_unset;
    const bool* m_readsSecret = nullptr;
    const QString* m_secretFile = nullptr;
    const bool* m_isSlurm = nullptr;
    const bool* m_isKubernetes = nullptr;
    const QStringList* m_locations = nullptr;
    KeyOptions m_lists;
    QList<std::pair<QString, const QString*>> m_values;
    std::shared_ptr<DocumentNode> m_document = std::make_shared<DocumentNode>();
};

} // namespace ty::cli
