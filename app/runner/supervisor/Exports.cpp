#include "app/runner/supervisor/Exports.h"

#include "app/common/system/Text.h"
#include "app/runner/transfer/Exporting.h"

#include <algorithm>

namespace ty::runner {
namespace {

Clock::duration periodOf(const run::Export& what)
{
    return std::min<std::chrono::milliseconds>(std::chrono::milliseconds(what.everyMs), std::chrono::years(10));
}

std::string exportError(const run::Export& what, const std::exception& error)
{
    return sys::inQuotes(what.name) + " could not be exported to " + sys::inQuotes(what.to.name) + ": " + causeOf(error)
           + '.';
}

/// When the first attempt was launched, by the clock of the file system.
std::int64_t jobStartMsOf(const Entry& entry)
{
    for (const run::RunFolder& folder : {entry.folder.inAttempt(1), entry.folder}) {
        if (struct stat status = {}; ::stat(folder.launch().c_str(), &status) == 0)
            return sys::modifiedMsOf(status);
    }
    return run::wallClockMs();
}

std::string omissionWarning(const run::Export& what, const std::vector<std::filesystem::path>& links)
{
    return sys::inQuotes(what.name) + " was exported without the links that lead to nothing the job has made: "
           + sys::listInQuotes({links.begin(), links.end()}) + '.';
}

} // namespace

Exports::Exports(const Entry& entry) : m_entry(entry)
{
    for (const run::Export& what : entry.launch.exports)
        m_plans.push_back({Clock::now() + periodOf(what)});
}

Clock::time_point Exports::nextAt() const
{
    return m_helper || m_plans.empty() ? Clock::time_point::max() : std::ranges::min(m_plans, {}, &Plan::dueAt).dueAt;
}

void Exports::startIfDue()
{
    if (Clock::now() < nextAt())
        return;
    m_current = std::ranges::min_element(m_plans, {}, &Plan::dueAt) - m_plans.begin();
    m_startedAt = Clock::now();
    const run::Export& what = m_entry.launch.exports[m_current];
    const bool warns = !m_plans[m_current].isFailing && m_warningsLeft > 0;
    try {
        m_helper.emplace(m_entry, [this, &what, warns](const TransferContext& context) {
            try {
                exportOutput(context, what, jobStartMsOf(m_entry));
            } catch (const std::exception& error) {
                if (warns)
                    context.note(run::EventType::Warning, exportError(what, error) + " It is tried again.");
                throw;
            }
        });
    } catch (const std::system_error&) {
        reaped(0); // No process can be had now, which is no reason to end the task.
    }
}

void Exports::reaped(int status)
{
    m_helper.reset();
    Plan& plan = m_plans[m_current];
    m_warningsLeft -= status != 0 && !plan.isFailing ? 1 : 0;
    // However much there is to copy, copying takes half of the time at most.
    plan = {Clock::now() + std::max(periodOf(m_entry.launch.exports[m_current]), Clock::now() - m_startedAt),
            status != 0};
}

void Exports::copyAll(const Entry& entry, const TransferContext& context)
{
    for (const run::Export& what : entry.launch.exports) {
        try {
            const auto omittedLinks = exportOutput(context, what, jobStartMsOf(entry));
            if (!omittedLinks) {
                context.note(run::EventType::Warning, sys::inQuotes(what.name) + " was not exported: there is no "
                                                          + sys::inQuotes(what.from) + '.');
                continue;
            }
            context.note(run::EventType::Notice,
                         "Exported " + sys::inQuotes(what.name) + " to " + what.to.location + '.');
            if (!omittedLinks->empty())
                context.note(run::EventType::Warning, omissionWarning(what, *omittedLinks));
        } catch (const std::exception& error) {
            context.note(run::EventType::ExportFailed, exportError(what, error));
        }
    }
}

} // namespace ty::runner
