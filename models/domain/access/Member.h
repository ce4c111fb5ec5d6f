#pragma once

#include "models/domain/job/Job.h"
#include "models/domain/library/LibraryItem.h"

#include <QMap>

namespace ty {

/// Each role has the rights of the roles before it.
enum class MemberRole { Viewer, Researcher, Admin };
constexpr auto enumKeys(MemberRole)
{
    return std::array{"viewer", "researcher", "admin"};
}
QString label(MemberRole role);

/// In place of a project's name. An admin of all projects is an admin of the server.
inline constexpr QLatin1String allProjects("*");

/// Someone who uses a server, and what they may do. The server refuses with these reasons, and the console shows them.
struct Member {
    QString name;
    QString account; ///< The Unix account that their jobs run as.
    QMap<QString, MemberRole> roles;
    bool urgent = false;
    bool disabled = false;
    bool isSingleUser = false; ///< The owner of a personal server, to whom everything on it belongs.
    std::optional<Time> signedInAt;
    QString password; ///< Only in the answer that has made it.

    static Member singleUser(const QString& name);

    std::optional<MemberRole> roleIn(const QString& project) const;
    bool isAdmin() const { return roleIn(allProjects) == MemberRole::Admin; }
    bool sees(const QString& project) const { return roleIn(project).has_value(); }
    bool sees(const LibraryItem& item) const;

    /// For a job that names none: the default project if they can submit there, and else their first.
    QString usualProject() const;
    /// Whether this member may see and do everything that `other` may.
    bool covers(const Member& other) const;

    std::optional<QString> whyNotAdmin() const;
    std::optional<QString> whyNotUrgent() const;
    /// Run something, in any project.
    std::optional<QString> whyNotWork() const;
    std::optional<QString> whyNotSubmit(const QString& project) const;
    /// Stop, pause, resume, delete or restore a job.
    std::optional<QString> whyNotControl(const QString& owner, const QString& project) const;
    /// Run something as the job's account: a terminal, another attempt, or the job again.
    std::optional<QString> whyNotEnter(const QString& owner, const QString& project) const;
    /// Start something inside a job that runs as `jobsAccount`, which an admin may have taken from them since.
    std::optional<QString> whyNotActAs(const QString& jobsAccount) const;
    /// By the member's rights alone.
    std::optional<QString> whyNotAllowed(JobAction action, const JobSummary& job) const;
    /// By the member's rights, and then by the job's status.
    std::optional<QString> whyNot(JobAction action, const JobSummary& job) const;
    /// Create, change or delete it. A new item has this member as its owner.
    std::optional<QString> whyNotChange(const LibraryItem& item) const;

    /// "Researcher in vision · Viewer in all projects"
    QString rolesText() const;
    /// In the order of memberTitles().
    QStringList cells(Time at = now()) const;

    bool operator==(const Member&) const = default;
};
QStringList memberTitles();

/// Keys that the document lacks stay as they are in `member`.
Result<Member> readMember(const DocumentNode& document, Member member = {});

struct SignIn {
    QString name;
    QString password;
    QString device; ///< Names the token.
};

struct PasswordChange {
    QString current;
    QString password;
};
std::optional<QString> passwordError(const QString& password);

} // namespace ty
