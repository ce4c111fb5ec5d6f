#include "app/runner/supervisor/Gang.h"

#include <algorithm>

namespace ty::runner {

Gang::Gang(const Entry& entry)
    : m_entry(entry), m_members(entry.launch.team),
      m_own(std::ranges::find(m_members, entry.launch.task, &run::Member::name) - m_members.begin())
{
}

run::RunFolder Gang::folderOf(size_t member) const
{
    return {m_entry.folder.attempt() + '/' + m_members.at(member).name};
}

/// On a cluster the supervisor of the runner's node, or its pod's sidecar, tells. The loss of a whole node ends Slurm's
/// job.
bool Gang::isLost(size_t member) const
{
    const run::RunFolder folder = folderOf(member);
    if (!m_entry.launch.node.empty())
        return sys::exists(folder.lost());
    const auto claim = run::read<run::Claim>(folder.claim());
    return claim && claim->runner.isFromThisBoot() && !claim->runner.isAlive();
}

void Gang::reportReady() const
{
    if (!isAlone() && !sys::createFile(m_entry.folder.ready()))
        sys::throwLastError(m_entry.folder.ready());
}

bool Gang::areAllReady()
{
    while (!isAlone() && m_ready < m_members.size() && sys::exists(folderOf(m_ready).ready()))
        ++m_ready;
    return isAlone() || m_ready == m_members.size();
}

void Gang::declare(run::EndCause cause, bool mayRestart)
{
    m_wanted = m_wanted.value_or(run::Verdict{cause, mayRestart && m_entry.launch.restartsLeft > 0});
    verdict();
}

std::optional<run::Verdict> Gang::verdict()
{
    if (isAlone())
        return m_wanted;
    if (m_verdict)
        return m_verdict;
    // Each watches the next, so a loss is noticed while any runner lives. None leaves before there is a verdict.
    if (!m_wanted && isLost((m_own + 1) % m_members.size()))
        m_wanted = {run::EndCause::PeerFailed,
                    m_entry.launch.restartsLeft > 0 && m_entry.launch.node.empty() && areAllReady()};
    if (const std::string place = m_entry.launch.isApart ? m_entry.folder.wish() : m_entry.folder.verdict();
        m_wanted && !sys::exists(place))
        sys::writeAtomically(place, run::serialize(*m_wanted), sys::IfExists::Fail);
    if (const std::optional<std::string> text = sys::readSmallFile(m_entry.folder.verdict()))
        m_verdict = run::parse<run::Verdict>(*text).value_or(run::Verdict{run::EndCause::PeerFailed});
    else if (!sys::exists(m_entry.folder.path))
        m_verdict = {run::EndCause::PeerFailed};
    return m_verdict;
}

void Gang::reportExit(const run::TaskResult& result)
{
    if (!result.isSuccess())
        declare(result.cause == run::EndCause::Itself ? run::EndCause::PeerFailed : result.cause,
                result.cause == run::EndCause::Itself && result.ranMs > 0);
    if (!isAlone())
        sys::writeAtomically(m_entry.folder.exit(), run::serialize(result));
}

void Gang::checkWork()
{
    const auto hasFinished = [this](size_t member) {
        const auto exit = run::read<run::TaskResult>(folderOf(member).exit());
        return exit && exit->isSuccess();
    };
    while (!isAlone() && m_done < m_members.size()
           && (m_members[m_done].duty == run::Duty::Serves || m_done == m_own || hasFinished(m_done)))
        ++m_done;
    if (isAlone() || m_done == m_members.size())
        declare(run::EndCause::WorkDone);
}

bool Gang::haveAllExited()
{
    const auto isGone = [this](size_t member) {
        const run::RunFolder folder = folderOf(member);
        return member == m_own || sys::exists(folder.exit()) || sys::exists(folder.result())
               || !sys::exists(folder.claim()) || isLost(member);
    };
    while (m_exited < m_members.size() && isGone(m_exited))
        ++m_exited;
    return m_exited == m_members.size();
}

bool Gang::hasOutlivedChief() const
{
    return !isAlone() && m_members.at(m_own).duty == run::Duty::WorksOrIdles && sys::exists(folderOf(0).exit());
}

} // namespace ty::runner
