#include "app/cli/support/Command.h"
#include "app/cli/support/KeyOptions.h"
#include "models/presentation/QueueForms.h"

namespace ty::cli {
namespace {

/// The quota that `--project` or `--member` names.
class QuotaArgument {
public:
    explicit QuotaArgument(Command& command)
        : cluster(command.cluster()),
          m_project(command.text("--project NAME",
                                 "The quota's project, or '*' for each project that has no quota of its own")),
          m_member(
              command.text("--member NAME", "The quota's member, or '*' for each member who has no quota of their own"))
    {
    }

    /// Without limits, if there is none yet.
    Result<Quota> find(Session& session) const
    {
        if (m_project.isEmpty() == m_member.isEmpty())
            return Error{ErrorCode::Invalid, Tr::tr("Give either --project or --member.")};
        const Quota named{m_member.isEmpty() ? QuotaScope::Project : QuotaScope::Member, m_project + m_member};
        const Page<Quota> all = TRY(session.ask(session.api().quotas(cluster)));
        const auto found = std::ranges::find(all.items, named.subject(), &Quota::subject);
        return found == all.items.end() ? named : *found;
    }

    const QString& cluster;

private:
    const QString& m_project;
    const QString& m_member;
};

QList<QStringList> quotaRows(const QList<Quota>& quotas)
{
    QList<QStringList> rows{headings(quotaTitles())};
    for (const Quota& quota : quotas)
        rows << quotaCells(quota);
    return rows;
}

void declareQuotaSet(Command command)
{
    const QuotaArgument which(command);
    KeyOptions keys;
    keys.add(command, "--gpus N", "gpus", "The most GPUs that may be in use at one time");
    keys.add(command, "--cpus N", "cpus", "The most CPUs that may be in use at one time");
    keys.add(command, "--jobs N", "jobs", "The most jobs that may run at one time");
    keys.add(command, "--default-time-limit DURATION", "defaultTimeLimit",
             "The time limit of a new job that gives none");
    keys.add(command, "--max-time-limit DURATION", "maxTimeLimit", "Refuse a job that asks for more time");
    command.runs([which, keys, &json = command.json()](Session& session) -> Result<int> {
        const Quota before = TRY(which.find(session));
        Quota wanted = TRY(readQuota(keys.changed(writeQuota(before))));
        wanted.scope = before.scope;
        wanted.name = before.name;
        const Quota saved = TRY(session.api().setQuota(which.cluster, wanted).wait());
        printTableOrJson(json, saved, quotaRows({saved}));
        return 0;
    });
}

} // namespace

void declareQuota(Command command)
{
    Command list = command.subcommand("list", "List the quotas, with what is used of them");
    list.runs([&cluster = list.cluster(), &json = list.json()](Session& session) -> Result<int> {
        const Page<Quota> all = TRY(session.ask(session.api().quotas(cluster)));
        printTableOrJson(json, all.items, quotaRows(all.items));
        return 0;
    });
    declareQuotaSet(command.subcommand("set", "Set some limits of a quota; the value none removes one"));
    Command remove = command.subcommand("delete", "Remove a quota");
    remove.runs([which = QuotaArgument(remove)](Session& session) -> Result<int> {
        const Quota quota = TRY(which.find(session));
        TRY(session.api().removeQuota(which.cluster, quota).wait());
        printLine(Tr::tr("%1 has no quota now.").arg(quota.subject()));
        return 0;
    });
}

} // namespace ty::cli
