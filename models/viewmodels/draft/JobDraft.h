#pragma once

#include "models/client/session/ServerSession.h"
#include "models/document/Document.h"
#include "models/snapshot/ProjectNeeds.h"

#include <QSet>

namespace ty {

/// The job that the wizard is making. The server checks it after every edit, with the code that will later admit it.
class JobDraft : public QObject {
    Q_OBJECT
public:
    explicit JobDraft(ServerSession& server, QObject* parent = nullptr);

    ServerSession& server() const { return m_server; }
    /// With the template applied and the library's names resolved. Its paths are not yet placed on its cluster.
    const JobSpec& spec() const { return m_spec; }

    /// An empty project is the member's usual one.
    void startNew(const QString& wanted);
    /// Keeps the spec's name if it is free, and takes its code as that is now.
    void startFrom(JobSpec spec);
    /// The snapshot of the job that the draft was started from, if it had one.
    const QString& earlierSnapshot() const { return m_earlierSnapshot; }
    const QString& earlierCommit() const { return m_earlierCommit; }
    /// Fills in all that the template can. What the previous one filled in goes, and what that had pushed
    /// aside of the user's comes back.
    void applyTemplate(const QString& name);

    /// Puts the job in another project, whose own items it can then use.
    void moveTo(const QString& project);

    /// Sends the job to another cluster, and drops what only the last one had.
    void moveToCluster(const QString& cluster);
    /// Takes a card's size, with what that says to Slurm.
    void pickSize(const LibraryItem& size);
    /// Empty while the job is to run on the server's own computer.
    QString cluster() const { return m_spec.isOnCluster() ? m_spec.cluster : QString(); }
    /// The sizes that the job can have on its cluster, that cluster's own first.
    QList<LibraryItem> sizes() const;
    /// The draft as it would be with this size.
    JobSpec sized(const LibraryItem& size) const;
    /// For when something has changed that the server does not announce, such as a cluster's disk.
    void checkAgain();
    /// `field` is the path of what was edited, which from then on shows its errors.
    void edit(const QString& field, const std::function<void(JobSpec&)>& change);
    void forgetEdit(const QString& field) { m_edited.remove(field); }
    /// Reads what a form holds as the value of a job file's key, and notes its typing errors.
    JobSpec read(const QString& key, const DocumentNode& value);
    /// For text that is not yet a value, such as "8 gigs". They replace the earlier ones of this key.
    void setTypingErrors(const QString& key, const QList<FieldError>& errors) { m_typingErrors.insert(key, errors); }
    /// Proposes a free name like this one, unless the user has typed their own.
    void suggestName(const QString& wanted);

    QList<FieldError> errors() const;
    QList<FieldError> typingErrors() const;
    bool wasEdited(const QString& field) const { return m_edited.contains(field); }
    bool hasEdits() const { return !m_edited.isEmpty(); }
    /// Unset while the draft has errors.
    const std::optional<JobPlan>& plan() const { return m_plan; }
    /// As last read from the code.
    const ProjectNeeds& needs() const { return m_needs; }
    /// Takes the server's refusal of a submission as the draft's errors.
    void refuse(const Error& error);
    JobSpec toSubmit() const;
    /// As the server would keep it, with its sensitive values hidden.
    JobSpec asStored() const;

signals:
    /// Much has changed at once, and forms should load again.
    void replaced();
    void nameSuggested();
    void environmentSuggested();
    void changed();
    void checked();

private:
    void forget();
    JobSpec defaults() const;
    std::optional<LibraryItem> usualSize() const;
    LibraryItem templateItem(const QString& name) const;
    JobSpec withoutTemplate() const;
    /// With the template's defaults and normal values.
    JobSpec settled(QList<FieldError>& errors) const;
    void followLibrary(const Library& before);
    void replace(const JobSpec& spec);
    void check();
    void readNeeds();
    void fillInEnvironment(const ProjectNeeds& needs);
    void fillInResume(const QStringList& suggested);

    ServerSession& m_server;
    JobSpec m_spec;
    JobSpec m_displaced;
    QHash<QString, JobSpec> m_forms; ///< What was typed into each template's form, by its name.
    QString m_earlierSnapshot;
    QString m_earlierCommit;
    QStringList m_suggestedResume;
    ProjectNeeds m_needs;
    /// Set while the environment is one that nobody has chosen.
    std::optional<Environment> m_suggestedEnvironment;
    std::optional<JobPlan> m_plan;
    QList<FieldError> m_serverErrors;
    QMap<QString, QList<FieldError>> m_typingErrors;
    QSet<QString> m_edited;
    QSet<QString> m_unchecked; ///< Edited since the server last gave its errors.
    QTimer m_checkTimer;
    LatestCall m_check;
    LatestCall m_naming;
    LatestCall m_readingNeeds;
};

} // namespace ty
