#include "ui/pages/usage/QuotasTab.h"

#include "models/presentation/QueueForms.h"
#include "ui/pages/common/FormDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QAction>
#include <QHeaderView>

namespace ty::ui {

QuotasTab::QuotasTab(ServerSession& server, ShownCluster& cluster)
    : LivePage(server, std::chrono::seconds(1)), m_rows(new TextTable(quotaTitles(), this)),
      m_table(new RowTable(m_rows, tr("Quotas"), [this](const QModelIndex& index) { return quotaLook(index); })),
      m_new(new QAction(icon("plus", ColorRole::OnAccent), tr("New quota"), this)),
      m_edit(new QAction(icon("pencil", ColorRole::Muted), tr("Edit"), this)),
      m_remove(new QAction(icon("trash", ColorRole::Muted), tr("Remove"), this)), m_cluster(cluster)
{
    connect(&cluster, &ShownCluster::changed, this, [this] {
        showQuotas({});
        setLoading();
        reload();
    });
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    setLayout(column({row({makeButton(m_edit), makeButton(m_remove), stretch, cluster.makePicker(),
                           makeButton(m_new, ButtonKind::Primary)}),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));

    connect(m_new, &QAction::triggered, this, [this, &server] {
        server.api().members().then(this, [this](const Result<Page<Member>>& members) {
            const QList<Quota> subjects = candidates(members ? members->items : QList<Member>());
            if (subjects.isEmpty())
                notice()->announce(tr("Every project and member has one."), ColorRole::Muted);
            else
                edit(subjects);
        });
    });
    connect(m_table, &RowTable::opened, m_edit, &QAction::trigger);
    connect(m_edit, &QAction::triggered, this, [this] {
        if (const std::optional<Quota> quota = selected())
            edit({*quota});
    });
    m_remove->setShortcut(Qt::Key_Delete);
    connect(m_remove, &QAction::triggered, this, [this, &server] {
        if (const std::optional<Quota> quota = selected())
            confirm(this, tr("Remove this quota?"),
                    tr("%1 is no longer held back by it, so waiting jobs may start.").arg(quota->subject()),
                    tr("Remove"),
                    [this, &server, gone = *quota] { perform(server.api().removeQuota(m_cluster.name(), gone)); });
    });
}

void QuotasTab::fetch(QObject* owner)
{
    if (m_cluster.capabilities().ownsQueue) {
        setEmptyText("gauge", tr("%1 has limits of its own").arg(m_cluster.capabilities().title),
                     tr("The admins of %1 set them there.").arg(m_cluster.name()));
        offerActions();
        return;
    }
    load(server().api().quotas(m_cluster.name()), owner, [this](const Page<Quota>& page) {
        showQuotas(page.items);
        setEmptyText("gauge", tr("No quotas"),
                     tr("A quota limits the GPUs, CPUs and running jobs of a project or a member. A job that it holds "
                        "back blocks nobody."));
    });
}

void QuotasTab::showQuotas(const QList<Quota>& quotas)
{
    m_quotas = quotas;
    fillRows(*m_rows, quotas, [](const Quota& quota) { return keyOf(quota.scope) + '/' + quota.name; }, quotaCells);
}

std::optional<Quota> QuotasTab::selected() const
{
    const int row = m_table->selectedRow();
    return row >= 0 && row < m_quotas.size() ? std::optional(m_quotas[row]) : std::nullopt;
}

QList<Quota> QuotasTab::candidates(const QList<Member>& members) const
{
    QList<Quota> all;
    for (const LibraryItem& project : server().library().usableIn(LibraryKind::Project, {}))
        all << Quota{QuotaScope::Project, project.name};
    all << Quota{QuotaScope::Project, everyone};
    for (const Member& member : members)
        all << Quota{QuotaScope::Member, member.name};
    all << Quota{QuotaScope::Member, everyone};
    all.removeIf(
        [this](const Quota& quota) { return std::ranges::count(m_quotas, quota.subject(), &Quota::subject) > 0; });
    return all;
}

void QuotasTab::offerActions()
{
    const std::optional<QString> unchosen = reasonIf(!selected(), tr("Select a quota first."));
    const Capabilities& cluster = m_cluster.capabilities();
    offerToAdmins(m_new, tr("For a project or a member"),
                  reasonIf(cluster.ownsQueue, tr("%1 has limits of its own.").arg(cluster.title)));
    offerToAdmins(m_edit, tr("Change its limits. Running jobs go on"), unchosen);
    offerToAdmins(m_remove, tr("Lift its limits"), unchosen);
}

void QuotasTab::edit(const QList<Quota>& subjects)
{
    FormEntry choice{.key = "for", .label = tr("For"), .editor = FormEntry::Editor::Choice, .width = 6};
    for (qsizetype i = 0; i < subjects.size(); ++i)
        choice.options << FormEntry::Option{QString::number(i), subjects[i].subject()};
    auto* fields = new FieldSet((subjects.size() > 1 ? QList{choice} : QList<FormEntry>()) + quotaEntries(), {});
    fields->setValues(writeQuota(subjects.first()));
    const QString title = subjects.size() > 1 ? tr("New quota") : tr("%1: quota").arg(subjects.first().subject());
    openFormDialog(this, title, fields, [this, subjects](DocumentNode values, QObject* owner, const auto& done) {
        const Quota subject = subjects.value(values.take("for").text.toInt());
        Result<Quota> quota = readQuota(values);
        if (!quota) {
            done(quota.error());
            return;
        }
        std::tie(quota->scope, quota->name) = std::tie(subject.scope, subject.name);
        server().api().setQuota(m_cluster.name(), *quota).then(owner, [done](const Result<Quota>& saved) {
            done(saved ? Result<>() : saved.error());
        });
    });
}

CellLook QuotasTab::quotaLook(const QModelIndex& index) const
{
    const Quota quota = m_quotas.value(index.row());
    const Share used = quota.used.value_or(Share{});
    const QList<bool> isExceeded{false, used.resources.gpus > quota.gpus.value_or(INT_MAX),
                                 used.resources.cpus() > quota.cpus.value_or(INT_MAX),
                                 used.jobs > quota.jobs.value_or(INT_MAX)};
    if (isExceeded.value(index.column()))
        return {.colorRole = ColorRole::Warning, .toolTip = tr("Jobs that were running when it was set go on.")};
    return {index.data() == "–" ? ColorRole::Muted : ColorRole::Text};
}

} // namespace ty::ui
