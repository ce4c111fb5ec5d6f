#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/job/JobStatus.h"
#include "models/domain/library/TemplateForm.h"

namespace ty {

/// The keys are the names of the API's collections.
enum class LibraryKind { Project, Template, Environment, Compute, Data, Credential, Cluster };
constexpr auto enumKeys(LibraryKind)
{
    return std::array{"projects", "templates", "environments", "compute", "data", "credentials", "clusters"};
}
inline constexpr std::array libraryKinds{LibraryKind::Project, LibraryKind::Template, LibraryKind::Environment,
                                         LibraryKind::Compute, LibraryKind::Data,     LibraryKind::Credential,
                                         LibraryKind::Cluster};

/// "data source"
QString noun(LibraryKind kind);
/// "Data sources"
QString label(LibraryKind kind);
/// Whether an item of this kind can belong to one project.
constexpr bool isScoped(LibraryKind kind)
{
    return kind != LibraryKind::Project && kind != LibraryKind::Cluster;
}

enum class CredentialType { Token, Password, AccessKey, ServiceAccount };
constexpr auto enumKeys(CredentialType)
{
    return std::array{"token", "password", "accessKey", "serviceAccount"};
}

struct Credential {
    std::optional<CredentialType> type;
    QString username; ///< Or the id of an access key.
    QString secret;   ///< Only on its way to the server, which never gives it back.

    bool shared = false; ///< Other members than its owner may use it.

    bool operator==(const Credential&) const = default;
};

struct ItemKey {
    LibraryKind kind = LibraryKind::Project;
    QString name;
    QString project; ///< Empty for an item that belongs to all.

    /// Whether a job that names no other of its kind gets this one.
    bool isDefault() const;
    bool operator==(const ItemKey&) const = default;
};

/// Something that is set up once and then picked from a card.
struct LibraryItem {
    LibraryKind kind = LibraryKind::Project;
    QString name; ///< What a job file calls it.
    QString title;
    QString description;
    JobSpec spec;    ///< The part of a job that picking it fills in.
    QString project; ///< Empty if it belongs to all.
    bool builtIn = false;
    int revision = 0; ///< Counts its edits, from 1.

    TemplateForm form;
    Credential credential;
    QString location;     ///< Of a cluster.
    QString version;      ///< Of an environment's framework, as the user gave it.
    QStringList software; ///< What the server found in an environment: "Python 3.12", "torch 2.5.1".

    QString owner;        ///< On a team server, the member who made it.
    ClusterAccess access; ///< Of a cluster, whose `spec.slurm` has the defaults of its jobs.

    QString id; ///< A UUID, which stays through edits and renaming.
    std::optional<Time> createdAt;

    ItemKey key() const { return {kind, name, project}; }
    /// Nobody but its owner sees it.
    bool isPrivate() const { return kind == LibraryKind::Credential && !owner.isEmpty() && !credential.shared; }
    /// Its part of a job bears its name too, by which a job remembers where that came from.
    void rename(const QString& newName);
    const QString& heading() const { return title.isEmpty() ? name : title; }
    /// Refuses a change that was meant for one project's item, if this is the shared one.
    Result<> checkProject(const QString& meant) const;
    /// Those of `packages` that were not found in this environment. None for an image or a recipe whose contents are
    /// unknown.
    QStringList lacks(const QStringList& packages) const;

    bool operator==(const LibraryItem&) const = default;
};

/// What refers to a library item.
struct ItemUses {
    struct Use {
        QString id;
        QString name;
        QString project;
        JobStatus status = JobStatus::Queued;

        bool operator==(const Use&) const = default;
    };

    QList<ItemKey> items;
    QList<Use> jobs; ///< The newest few.
    qint64 jobCount = 0;

    bool operator==(const ItemUses&) const = default;
};

/// The outcome of trying a data source.
struct ConnectionTest {
    bool ok = false;
    QString message;
};

} // namespace ty
