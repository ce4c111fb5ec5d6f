#include "app/runner/Exports.h"

#include "app/runner/system/Text.h"
#include "app/runner/transfer/Exporting.h"

#include <algorithm>

namespace ty::runner {
namespace {

Clock::duration periodOf(const run::Export& what)
{
    return std::min<std::chrono::milliseconds>(std::chrono::milliseconds(what.everyMs), std::chrono::years(10));
}

std::string exportFault(const run::Export& what, const std::exception& error)
{
    return sys::inQuotes(what.name) + " could not be exported to " + sys::inQuotes(what.to.name) + ": " + causeOf(error)
           + '.';
}

} // namespace

Exports::Exports(const Entry& entry) : m_entry(entry)
{
    for (const run::Export& what : entry.launch.exports)
        m_plans.push_back({Clock::now() + periodOf(what)});
}

Clock::time_point Exports::nextAt() const
{
    return m_chore || m_plans.empty() ? Clock::time_point::max() : std::ranges::min(m_plans, {}, &Plan::dueAt).dueAt;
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
        m_chore.emplace(m_entry, [&what, warns](const Errand& errand) {
            try {
                exportOutput(errand, what);
                return true;
            } catch (const std::exception& error) {
                if (warns)
                    errand.note(run::EventType::Warning, exportFault(what, error) + " It is tried again.");
                return false;
            }
        });
    } catch (const std::system_error&) {
        reaped(0); // No process can be had now, which is no reason to end the task.
    }
}

void Exports::reaped(int status)
{
    m_chore.reset();
    Plan& plan = m_plans[m_current];
    m_warningsLeft -= status != 0 && !plan.isFailing ? 1 : 0;
    // However much there is to copy, copying takes half of the time at most.
    plan = {Clock::now() + std::max(periodOf(m_entry.launch.exports[m_current]), Clock::now() - m_startedAt),
            status != 0};
}

bool Exports::copyAll(const Entry& entry, const Errand& errand)
{
    for (const run::Export& what : entry.launch.exports) {
        try {
            if (exportOutput(errand, what))
                errand.note(run::EventType::Notice,
                            "Exported " + sys::inQuotes(what.name) + " to " + what.to.location + '.');
            else
                errand.note(run::EventType::Warning, sys::inQuotes(what.name) + " was not exported: there is no "
                                                         + sys::inQuotes(what.from) + '.');
        } catch (const std::exception& error) {
            errand.note(run::EventType::ExportFailed, exportFault(what, error));
        }
    }
    return true;
}

} // namespace ty::runner
