#include "app/cli/support/Command.h"

namespace ty::cli {
namespace {

/// The options of `add` and `set`.
class MemberOptions {
public:
    explicit MemberOptions(Command& command)
        : name(command.text("NAME", "The member's name")), json(command.json()),
          m_account(command.text("--account NAME", "The Unix account that their jobs run as, or none")),
          m_roles(command.texts("--role PROJECT=ROLE",
                                "Give a role: admin, researcher, viewer or none. * is all projects; may be repeated",
                                false)),
          m_admin(command.flag("--admin", "Make them an admin of the server, as --role '*=admin' does")),
          m_urgent(command.text("--urgent yes|no", "Whether they may submit urgent jobs"))
    {
    }

    Result<Member> applyTo(Member member) const
    {
        for (const QString& option : m_roles) {
            const QString project = option.section('=', 0, -2).trimmed();
            const QString word = option.section('=', -1).trimmed();
            const std::optional<MemberRole> role = fromKey<MemberRole>(word);
            if (project.isEmpty() || (!role && word != "none"))
                return Error::at(
                    {{"--role",
                      Tr::tr("Give a project and admin, researcher, viewer or none, as in vision=researcher.")}});
            member.roles.removeIf(
                [&project](const auto& held) { return held.key().compare(project, Qt::CaseInsensitive) == 0; });
            if (role)
                member.roles.insert(project, *role);
        }
        if (m_admin)
            member.roles.insert(allProjects, MemberRole::Admin);
        if (!m_account.isNull())
            member.account = m_account == "none" ? QString() : m_account;
        member.urgent = TRY(optionValue("--urgent", m_urgent, parseBoolean, member.urgent));
        return member;
    }

    const QString& name;
    const bool& json;

private:
    const QString& m_account;
    const QStringList& m_roles;
    const bool& m_admin;
    const QString& m_urgent;
};

void printMembers(const QList<Member>& members)
{
    QList<QStringList> rows{headings(memberTitles())};
    for (const Member& member : members)
        rows << member.cells();
    printTable(rows);
}

Result<int> printMember(const Result<Member>& member, bool json)
{
    if (!member)
        return member.error();
    if (json)
        printJson(*member);
    else if (member->password.isEmpty())
        printMembers({*member});
    else
        printLine(member->password);
    if (!member->password.isEmpty())
        printNote(Tr::tr("This is the password of %1. It is shown only this once.").arg(member->name));
    return 0;
}

Result<Member> changeMember(Session& session, const QString& name, const std::function<Result<Member>(Member)>& change)
{
    const Member old = TRY(session.ask(session.api().member(name)));
    const Member wanted = TRY(change(old));
    return session.api().changeMember(old, wanted).wait();
}

} // namespace

void declareMember(Command command)
{
    Command list = command.subcommand("list", "List the members and their roles");
    list.runs([&json = list.json()](Session& session) -> Result<int> {
        const Page<Member> members = TRY(session.ask(session.api().members()));
        printTextOrJson(json, members.items, printMembers);
        return 0;
    });

    Command add = command.subcommand("add", "Add a member, and print their first password");
    add.alias("create");
    add.runs([options = MemberOptions(add)](Session& session) -> Result<int> {
        TRY(session.connect());
        const Member wanted = TRY(options.applyTo({options.name}));
        return printMember(session.api().addMember(wanted).wait(), options.json);
    });

    Command set = command.subcommand("set", "Change a member's roles, account or permission");
    set.runs([options = MemberOptions(set)](Session& session) {
        return printMember(
            changeMember(session, options.name, [&options](const Member& old) { return options.applyTo(old); }),
            options.json);
    });

    for (const bool disables : {true, false}) {
        Command verb = disables ? command.subcommand("disable", "Shut a member out, and stop their waiting jobs")
                                : command.subcommand("enable", "Let a disabled member in again");
        verb.runs([disables, &name = verb.text("NAME", "The member's name"), &json = verb.json()](Session& session) {
            const auto change = [disables](Member member) {
                member.disabled = disables;
                return member;
            };
            return printMember(changeMember(session, name, change), json);
        });
    }

    Command reset = command.subcommand("reset-password", "Print a new password, and revoke the member's tokens");
    reset.runs([&name = reset.text("NAME", "The member's name"), &json = reset.json()](Session& session) {
        return printMember(session.ask(session.api().resetPassword(name)), json);
    });
}

} // namespace ty::cli
