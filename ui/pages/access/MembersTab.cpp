#include "ui/pages/access/MembersTab.h"

#include "models/core/Text.h"
#include "ui/pages/common/FormDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QHeaderView>

namespace ty::ui {
namespace {

/// The key of a role has the index of its project, since names that differ only in `-` and `_` would be one key.
QString roleKey(qsizetype project)
{
    return QString("role%1").arg(project);
}

QList<FormEntry> memberEntries(const QStringList& projects, bool isNew)
{
    using Editor = FormEntry::Editor;
    QList<FormEntry> entries{
        {.key = "name", .label = Tr::tr("Name"), .hint = Tr::tr("For signing in"), .isFixed = !isNew},
        {.key = "account", .label = Tr::tr("Unix account"), .hint = Tr::tr("None, for a viewer")},
        {.key = "urgent", .label = Tr::tr("May submit urgent jobs"), .editor = Editor::Switch, .width = 6}};
    for (qsizetype i = 0; i < projects.size(); ++i) {
        const bool isAll = projects[i] == allProjects;
        FormEntry& entry = entries.emplace_back(
            FormEntry{.key = roleKey(i),
                      .label = isAll ? Tr::tr("Role in all projects") : Tr::tr("Role in %1").arg(projects[i]),
                      .editor = Editor::Choice,
                      .options = {{{}, Tr::tr("None")}},
                      .width = isAll ? 6 : 3});
        for (const MemberRole role : {MemberRole::Viewer, MemberRole::Researcher, MemberRole::Admin})
            entry.options << FormEntry::Option{
                keyOf(role), isAll && role == MemberRole::Admin ? Tr::tr("Admin of the server") : label(role)};
    }
    return entries;
}

Result<Member> memberOfForm(DocumentNode values, const QStringList& projects, const Member& old)
{
    Member member{.disabled = old.disabled};
    for (qsizetype i = 0; i < projects.size(); ++i) {
        if (const std::optional<MemberRole> role = fromKey<MemberRole>(values.take(roleKey(i)).text))
            member.roles.insert(projects[i], *role);
    }
    return readMember(values, member);
}

} // namespace

MembersTab::MembersTab(ServerSession& server)
    : LivePage(server, std::chrono::minutes(1)), m_rows(new TextTable(memberTitles(), this)),
      m_table(new RowTable(m_rows, tr("Members"),
                           [this](const QModelIndex& index) {
                               const bool isQuiet =
                                   m_shown.value(index.row()).disabled || index.column() == 4 || index.data() == "–";
                               return CellLook{isQuiet ? ColorRole::Muted : ColorRole::Text};
                           })),
      m_search(makeSearchBox(tr("Search members"))),
      m_new(new QAction(icon("plus", ColorRole::OnAccent), tr("New member"), this)),
      m_edit(new QAction(icon("pencil", ColorRole::Muted), tr("Edit"), this)), m_urgent(new QAction(this)),
      m_reset(new QAction(icon("key", ColorRole::Muted), tr("Reset password"), this)), m_disable(new QAction(this))
{
    m_table->horizontalHeader()->setDefaultSectionSize(130);
    m_table->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    setLayout(column({row({makeButton(m_edit),
                           makeButton(m_urgent),
                           makeButton(m_reset),
                           makeButton(m_disable),
                           stretch,
                           {m_search, 20},
                           makeButton(m_new, ButtonKind::Primary)}),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));

    connect(m_new, &QAction::triggered, this, [this] { edit({}); });
    connect(m_edit, &QAction::triggered, this, [this] { edit(selected()); });
    connect(m_table, &RowTable::opened, m_edit, &QAction::trigger);
    connect(m_urgent, &QAction::triggered, this, &MembersTab::toggleUrgent);
    connect(m_reset, &QAction::triggered, this, &MembersTab::resetPassword);
    connect(m_disable, &QAction::triggered, this, &MembersTab::toggleDisabled);
    addAction(tr("Search"), QKeySequence::Find, m_search, qOverload<>(&QWidget::setFocus));
    connect(m_search, &QLineEdit::textChanged, this, &MembersTab::showMembers);
    connect(&server, &ServerSession::membersChanged, this, &MembersTab::reload);
}

void MembersTab::fetch(QObject* owner)
{
    load(server().api().members(), owner, [this](const Page<Member>& page) {
        m_members = page.items;
        showMembers();
    });
}

void MembersTab::showMembers()
{
    m_shown = m_members;
    m_shown.removeIf(
        [this](const Member& member) { return !matchesWords(member.cells().join(' '), m_search->text()); });
    fillRows(*m_rows, m_shown, &Member::name, [](const Member& member) { return member.cells(); });
    setEmptyText("search", m_members.isEmpty() ? tr("No members yet") : tr("No member matches"));
    offerActions();
}

void MembersTab::offerActions()
{
    const Member member = selected();
    const std::optional<QString> unchosen = reasonIf(member.name.isEmpty(), tr("Select a member first."));
    m_urgent->setText(member.urgent ? tr("Forbid urgent jobs") : tr("Allow urgent jobs"));
    m_disable->setText(member.disabled ? tr("Enable") : tr("Disable"));
    offer(m_new, tr("They get a first password, which you pass on"), std::nullopt);
    offer(m_edit, tr("Their roles and their Unix account"), unchosen);
    offer(m_urgent, tr("Urgent jobs wait ahead of all others"),
          member.isAdmin() ? tr("An admin always may.") : unchosen);
    offer(m_reset, tr("Make a new one, and revoke their tokens"), unchosen);
    offer(m_disable, member.disabled ? tr("Let them in again") : tr("Shut them out at once"),
          member.name == server().member().name ? tr("You cannot disable yourself.") : unchosen);
}

void MembersTab::edit(const Member& old)
{
    QStringList projects{allProjects};
    for (const LibraryItem& project : server().library().ofKind(LibraryKind::Project))
        projects << project.name;
    DocumentNode values = DocumentNode::map();
    values.addText("name", old.name);
    values.addText("account", old.account);
    values.addText("urgent", old.urgent ? "true" : "");
    for (const auto& [project, role] : old.roles.asKeyValueRange())
        values.addText(roleKey(projects.indexOf(project)), projects.contains(project) ? keyOf(role) : QString());
    auto* fields = new FieldSet(memberEntries(projects, old.name.isEmpty()), {});
    fields->setValues(values);

    openFormDialog(
        this, old.name.isEmpty() ? tr("New member") : tr("The member %1").arg(old.name), fields,
        [=, this](const DocumentNode& entered, QObject* owner, const auto& done) {
            const auto take = [this, done](const Result<Member>& member) {
                done(member ? Result<>() : member.error());
                if (member && !member->password.isEmpty())
                    revealPassword(*member);
            };
            Api& api = server().api();
            if (const Result<Member> wanted = memberOfForm(entered, projects, old))
                (old.name.isEmpty() ? api.addMember(*wanted) : api.changeMember(old, *wanted)).then(owner, take);
            else
                take(wanted);
        });
}

void MembersTab::toggleUrgent()
{
    Member member = selected();
    member.urgent = !member.urgent;
    perform(server().api().changeMember(selected(), member));
}

void MembersTab::toggleDisabled()
{
    const auto proceed = [this, old = selected()] {
        Member member = old;
        member.disabled = !old.disabled;
        perform(server().api().changeMember(old, member));
    };
    if (selected().disabled)
        proceed();
    else
        confirm(this, tr("Disable %1?").arg(selected().name),
                tr("Their consoles, tokens, terminals and viewers are cut off, and their waiting "
                   "jobs are stopped. Running ones go on."),
                tr("Disable"), proceed);
}

void MembersTab::resetPassword()
{
    confirm(this, tr("Reset the password of %1?").arg(selected().name),
            tr("They are signed out everywhere, and their API tokens are revoked."), tr("Reset"),
            [this, name = selected().name] {
                server().api().resetPassword(name).then(this, [this](const Result<Member>& member) {
                    if (member)
                        revealPassword(*member);
                    else
                        notice()->announce(member.error().message);
                });
            });
}

void MembersTab::revealPassword(const Member& member)
{
    revealSecret(this, tr("The password of %1").arg(member.name), member.password,
                 tr("Pass it on with the server's address. They can change it once they are signed in."));
}

} // namespace ty::ui
