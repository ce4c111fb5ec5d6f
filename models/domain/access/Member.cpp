#include "models/domain/access/Member.h"

#include "models/document/KeyTable.h"

#include <QRegularExpression>

namespace ty {
namespace {

std::optional<QString> unless(bool isAllowed, const QString& reason)
{
    return isAllowed ? std::nullopt : std::optional(reason);
}

void readRoles(const FieldReader& in, Member& member)
{
    member.roles.clear();
    if (!in.expectMap("vision: researcher"))
        return;
    for (const FieldReader& entry : in.children()) {
        if (const std::optional<MemberRole> role = entry.choice<MemberRole>())
            member.roles.insert(entry.node().key.trimmed(), *role);
    }
}

} // namespace

QString label(MemberRole role)
{
    return std::array{Tr::tr("Viewer"), Tr::tr("Researcher"), Tr::tr("Admin")}.at(static_cast<size_t>(role));
}

Member Member::singleUser(const QString& name)
{
    return {.name = name,
            .account = name,
            .roles = {{allProjects, MemberRole::Admin}},
            .urgent = true,
            .isSingleUser = true};
}

std::optional<MemberRole> Member::roleIn(const QString& project) const
{
    const auto at = [this](const QString& key) {
        return roles.contains(key) && !disabled ? std::optional(roles[key]) : std::nullopt;
    };
    return std::max(at(project), at(allProjects));
}

bool Member::sees(const LibraryItem& item) const
{
    if (item.kind == LibraryKind::Project)
        return sees(item.name);
    return (item.project.isEmpty() || sees(item.project)) && (!item.isPrivate() || item.owner == name || isSingleUser);
}

QString Member::usualProject() const
{
    for (const QString& project : QStringList{defaultProject} + roles.keys()) {
        if (roleIn(project) >= MemberRole::Researcher)
            return project;
    }
    return defaultProject;
}

bool Member::covers(const Member& other) const
{
    return !disabled && account == other.account
           && std::ranges::all_of(other.roles.keys(),
                                  [&](const QString& project) { return roleIn(project) >= other.roleIn(project); });
}

std::optional<QString> Member::whyNotAdmin() const
{
    return unless(isAdmin(), Tr::tr("Only an admin of the server can do this."));
}

std::optional<QString> Member::whyNotUrgent() const
{
    return unless(urgent || isAdmin(), Tr::tr("You need an admin's permission to submit urgent jobs."));
}

std::optional<QString> Member::whyNotWork() const
{
    if (std::ranges::none_of(roles, [](MemberRole role) { return role >= MemberRole::Researcher; }))
        return Tr::tr("You are a researcher in no project. An admin can make you one.");
    return unless(isSingleUser || !account.isEmpty(),
                  Tr::tr("You have no Unix account here. An admin can map you to one."));
}

std::optional<QString> Member::whyNotSubmit(const QString& project) const
{
    return roleIn(project) == MemberRole::Viewer ? Tr::tr("You can only view the project %1.").arg(inQuotes(project))
                                                 : whyNotWork();
}

std::optional<QString> Member::whyNotControl(const QString& owner, const QString& project) const
{
    if (roleIn(project) < MemberRole::Researcher)
        return Tr::tr("You can only view the project %1.").arg(inQuotes(project));
    return unless(owner == name || roleIn(project) == MemberRole::Admin,
                  Tr::tr("Only its owner, %1, and admins can do this.").arg(owner));
}

std::optional<QString> Member::whyNotEnter(const QString& owner, const QString& project) const
{
    if (owner != name && !isSingleUser)
        return Tr::tr("Only %1 can do this, since it runs as their account.").arg(owner);
    return whyNotSubmit(project);
}

std::optional<QString> Member::whyNotActAs(const QString& jobsAccount) const
{
    return unless(isSingleUser || jobsAccount == account,
                  Tr::tr("It runs as the Unix account %1, which is no longer yours.").arg(jobsAccount));
}

std::optional<QString> Member::whyNotAllowed(JobAction action, const JobSummary& job) const
{
    const bool runsAsOwner = action == JobAction::Connect || action == JobAction::Rerun
                             || (action == JobAction::Activate && job.status != JobStatus::Paused);
    return runsAsOwner ? whyNotEnter(job.owner, job.project) : whyNotControl(job.owner, job.project);
}

std::optional<QString> Member::whyNot(JobAction action, const JobSummary& job) const
{
    const std::optional<QString> why = whyNotAllowed(action, job);
    return why ? why : job.whyNot(action);
}

std::optional<QString> Member::whyNotChange(const LibraryItem& item) const
{
    if (item.isPrivate() && item.owner == name && !whyNotWork())
        return std::nullopt;
    if (!isScoped(item.kind) && item.project.isEmpty())
        return whyNotAdmin();
    if (item.project.isEmpty())
        return unless(
            isAdmin(),
            Tr::tr("Only an admin of the server can change what all projects share. Choose a project for it."));
    return whyNotControl(item.owner, item.project);
}

QString Member::rolesText() const
{
    if (roles.contains(allProjects) && roles[allProjects] == MemberRole::Admin)
        return Tr::tr("Admin of the server");
    QStringList parts;
    for (const MemberRole role : {MemberRole::Admin, MemberRole::Researcher, MemberRole::Viewer}) {
        const QStringList projects = roles.keys(role);
        if (!projects.isEmpty())
            parts << Tr::tr("%1 in %2")
                         .arg(label(role),
                              projects.contains(allProjects) ? Tr::tr("all projects") : projects.join(", "));
    }
    return parts.isEmpty() ? Tr::tr("In no project") : parts.join(" · ");
}

QStringList Member::cells(Time at) const
{
    QString lastSignIn = Tr::tr("Never");
    if (disabled)
        lastSignIn = Tr::tr("Disabled");
    else if (signedInAt)
        lastSignIn = formatMoment(*signedInAt, at);
    return {name, rolesText(), account.isEmpty() ? "–" : account, whyNotUrgent() ? "–" : Tr::tr("Allowed"), lastSignIn};
}

QStringList memberTitles()
{
    return {Tr::tr("Name"), Tr::tr("Roles"), Tr::tr("Unix account"), Tr::tr("Urgent jobs"), Tr::tr("Last sign-in")};
}

Result<Member> readMember(const DocumentNode& document, Member member)
{
    const auto setByServer = [](const FieldReader&, Member&) {};
    static const QList<Key<Member>> keys{
        wordKey("name", &Member::name),       wordKey("account", &Member::account),     {"roles", readRoles},
        switchKey("urgent", &Member::urgent), switchKey("disabled", &Member::disabled), {"isSole", setByServer},
        {"signedInAt", setByServer}};
    QList<FieldError> errors;
    member = readMap(FieldReader(document, errors), keys, "name: ada, roles: {vision: researcher}", member);
    static const QRegularExpression shape(R"(^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}\z)");
    member.name = member.name.normalized(QString::NormalizationForm_C);
    if (!shape.match(member.name).hasMatch())
        errors << FieldError{"name",
                             Tr::tr("Give a name of up to 64 letters and digits. It may have . _ - and @ inside.")};
    return errors.isEmpty() ? Result(member) : Error::at(errors);
}

std::optional<QString> passwordError(const QString& password)
{
    return unless(password.size() >= 12 && password.size() <= 1024, Tr::tr("A password has 12 to 1,024 characters."));
}

} // namespace ty
