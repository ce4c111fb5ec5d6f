#include "app/runner/supervisor/Exports.h"

#include "app/common/system/Text.h"
#include "app/runner/transfer/ExportListing.h"
#include "app/runner/transfer/Remote.h"
#include "app/runner/transfer/TransferContext.h"

#include <algorithm>

namespace ty::runner {
namespace {

/// Under another name first, so that a reader never finds half a file. Other tasks copy to the same folder.
void copyIfChanged(const run::Launch& launch, const fs::path& from, const fs::path& to)
{
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(from, gone);
    if (std::error_code absent;
        gone || (fs::last_write_time(to, absent) == written && fs::file_size(to, absent) == fs::file_size(from, gone)))
        return;
    fs::create_directories(to.parent_path());
    const fs::path draft = to.parent_path() / (".trainyard-partial-" + launch.job + '-' + launch.task);
    fs::remove(draft);
    std::error_code error;
    fs::copy_file(from, draft, error);
    if (error) {
        fs::remove(draft);
        if (fs::exists(from)) // The job may delete an old checkpoint at any moment.
            throw fs::filesystem_error("copy", to, error);
        return;
    }
    fs::last_write_time(draft, written, error); // Some network shares refuse this.
    fs::rename(draft, to);
}

void copyFolder(const run::Launch& launch, const run::Export& what, const ExportListing& listing)
{
    const fs::path from = what.from;
    const fs::path to = what.to.location;
    if (std::error_code absent; listing.holdsDestination && !fs::equivalent(from, to, absent)) {
        fs::create_directories(to);
        sys::createFile(to / exportMark);
    }
    for (const std::vector<fs::path>* files : {&listing.files, &listing.linkedFiles}) {
        for (const fs::path& file : *files)
            copyIfChanged(launch, from / file, to / file);
    }
}

/// Copies what is new or changed, and deletes nothing. A link to what the job has made since `jobStartMs` arrives as a
/// copy of that. Returns the other links, which are left out, or nothing if there is nothing to copy from.
std::optional<std::vector<fs::path>> exportOutput(const TransferContext& context, const run::Export& what,
                                                  std::int64_t jobStartMs)
{
    if (!fs::exists(what.from))
        return std::nullopt;
    const bool isFolder = fs::is_directory(what.from);
    const ExportListing listing = isFolder ? ExportListing::of(context, what, jobStartMs) : ExportListing();
    if (what.to.kind != "path")
        uploadToBucket(context, what, listing);
    else if (isFolder)
        copyFolder(context.launch, what, listing);
    else
        copyIfChanged(context.launch, what.from, fs::path(what.to.location) / what.as);
    return listing.omittedLinks;
}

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

std::string omissionWarning(const run::Export& what, const std::vector<fs::path>& links)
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
