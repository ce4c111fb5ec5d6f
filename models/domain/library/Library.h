#pragma once

#include "models/domain/library/LibraryItem.h"

namespace ty {

/// A place where a spec names a library item.
struct Reference {
    LibraryKind kind = LibraryKind::Project;
    QString name;
    QString field;
    bool isCopy = false; ///< The spec holds all that it took from the item, and no longer needs it.
};

QList<Reference> referencesOf(const JobSpec& spec);

struct Library {
    QList<LibraryItem> items;
    QString reader; ///< The member whose jobs it resolves.

    /// Whether it may run as the reader though they have not chosen it. Another member's may not.
    bool isTrusted(const LibraryItem& item) const
    {
        return item.project.isEmpty() || item.owner.isEmpty() || item.owner == reader;
    }

    QList<LibraryItem> ofKind(LibraryKind kind) const;
    /// What a job in `project` can use: the project's own items, and the shared ones that those do not hide.
    QList<LibraryItem> usableIn(LibraryKind kind, const QString& project) const;
    /// The project's own, or else the shared one. Letter case, and blank space around the name, are ignored.
    const LibraryItem* find(LibraryKind kind, const QString& name, const QString& project = {}) const;
    const LibraryItem* at(const ItemKey& key) const;
    /// Local for a name that is no cluster's.
    EngineKind engineOf(const QString& cluster) const;
    const Capabilities& capabilitiesOf(const QString& cluster) const { return ty::capabilitiesOf(engineOf(cluster)); }
    QString freeNameFor(LibraryKind kind, const QString& wanted, const QString& project = {}) const;
    /// The first of the users' environments that has the packages.
    std::optional<Environment> environmentWith(const QString& project, const QStringList& packages,
                                               const QString& cluster) const;
    /// The built-in one that lacks the fewest of them, with those under `pip`.
    std::optional<Environment> readyEnvironmentFor(const QStringList& packages, const QString& cluster) const;
    /// For a job that names none: the one, or else the other.
    std::optional<Environment> environmentFor(const QString& project, const QStringList& packages,
                                              const QString& cluster) const;
    /// By its id, or else by its name.
    Result<LibraryItem> identified(LibraryKind kind, const QString& idOrName, const QString& project = {}) const;
    /// What `data://SOURCE/FOLDER` stands for.
    Result<DataSource> folderAt(const FolderInData& folder, const QString& project) const;
    /// Says that find() has found nothing, and what comes close.
    QString whyNotFound(LibraryKind kind, const QString& name, const QString& project = {}) const;
    /// The items that would break without this one. Of a project, its own.
    QList<ItemKey> dependentsOf(const LibraryItem& item) const;

    /// Applies the template, replaces library names by what they stand for, and fills in the defaults. Names that the
    /// library lacks, and what the template does not allow, are added to `errors`.
    JobSpec resolve(const JobSpec& spec, QList<FieldError>& errors) const;
    /// What the job's template asks of it. Null without a template, and when the job has replaced a starter's code.
    const TemplateForm* formFor(const JobSpec& resolved) const;

    /// A stored job's spec as a job file that gives the same job again, whatever has become of its template.
    JobSpec exported(JobSpec spec) const;
    /// A stored job's spec as a template, with the declarations of its own and without its hidden values.
    LibraryItem templateFrom(const JobSpec& spec) const;
};

} // namespace ty
