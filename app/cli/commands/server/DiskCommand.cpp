#include "app/cli/support/Command.h"
#include "models/core/Paths.h"

#include <QDir>

namespace ty::cli {
namespace {

void printDisk(const DiskUse& disk)
{
    QList<QStringList> rows{{"SIZE", "KIND", "ID", "STATE", "SINCE", "PROJECT", "OWNER", "NAME"}};
    for (const JobOnDisk& job : disk.jobs)
        rows << QStringList{formatSize(job.bytes),
                            "job",
                            job.id,
                            job.deletedAt ? "deleted" : keyOf(job.status),
                            timeText(job.deletedAt ? job.deletedAt : job.endedAt),
                            job.project,
                            job.owner,
                            job.name};
    for (const CachedSource& source : disk.cache)
        rows << QStringList{formatSize(source.bytes),   "download", source.id, source.inUse ? "in use" : "unused",
                            timeText(source.fetchedAt), "-",        "-",       source.name};
    if (rows.size() > 1)
        printTable(rows, true);
}

Result<QList<JobStatus>> parseEndedStatuses(const QString& text)
{
    QList<JobStatus> statuses;
    for (const QString& word : text.split(',', Qt::SkipEmptyParts)) {
        const std::optional<JobStatus> status = fromKey<JobStatus>(word.trimmed());
        if (!status || !hasEnded(*status))
            return Error{ErrorCode::Invalid, Tr::tr("Give failed, stopped or completed, not %1.").arg(inQuotes(word))};
        statuses << *status;
    }
    return statuses;
}

void declareDiskFolder(Command command)
{
    const QStringList& folders =
        command.texts("FOLDER", "A folder on the server's computer. Earlier jobs stay where they are", false);
    command.runs([&](Session& session) -> Result<int> {
        if (folders.size() > 1)
            return Error{ErrorCode::Invalid, Tr::tr("Give one folder.")};
        if (folders.isEmpty()) {
            const DiskUse disk = TRY(session.ask(session.api().disk()));
            printLine(disk.jobsFolder);
            return 0;
        }
        const QString folder = absolutePath(folders.first(), QDir::currentPath(), session.api().locator().home());
        TRY(session.ask(session.api().chooseJobsFolder({folder})));
        printLine(folder);
        return 0;
    });
}

void declareDiskClean(Command command)
{
    const QString& status =
        command.text("--status LIST", "The jobs to remove for good: failed, stopped and completed, with commas");
    const bool& trash = command.flag("--trash", "Remove the jobs in the trash");
    const bool& cache = command.flag("--cache", "Remove downloads that no running job uses");
    const QString& age = command.text("--older-than DURATION",
                                      "Only what ended, was deleted or was downloaded this long ago, such as 30d");
    const QString& project = command.text("--project NAME", "Remove only the jobs of this project");
    const bool& yes = command.flag("--yes", "Remove them. Without this there is only the preview");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        if (status.isEmpty() && !trash && !cache)
            return Error{ErrorCode::Invalid, Tr::tr("Say what to remove, with --status, --trash or --cache.")};
        const QList<JobStatus> statuses = TRY(optionValue("--status", status, parseEndedStatuses));
        const Duration olderThan = TRY(optionValue("--older-than", age, parseDuration));
        const DiskUse disk = TRY(session.ask(session.api().disk()));
        const CleanUpRule rule{olderThan, statuses, cache, project, trash};
        const DiskUse chosen = rule.select(disk, now());
        if (const QString spared = rule.sparedText(disk, now()); !spared.isEmpty())
            printNote(spared);
        if (!yes) {
            printTextOrJson(json, chosen, printDisk);
            printNote(Tr::tr("With --yes this removes %1.").arg(describeChoice(chosen)));
            return 0;
        }
        const CleanUp done = TRY(session.api().cleanUp(CleanUp::of(chosen)).wait());
        printLineOrJson(json, done, done.summary());
        return done.refusals.isEmpty() ? Result(0) : Error{ErrorCode::Conflict, done.refusals.join('\n')};
    });
}

} // namespace

void declareDisk(Command command)
{
    declareDiskClean(command.subcommand("clean", "Preview a clean-up, or with --yes carry it out"));
    declareDiskFolder(command.subcommand("folder", "Show or choose where the folders of new jobs lie"));
    command.runsAlone([&json = command.json()](Session& session) -> Result<int> {
        const DiskUse disk = TRY(session.ask(session.api().disk()));
        printTextOrJson(json, disk, printDisk);
        if (!json)
            printLine(Tr::tr("Jobs %1 (%2 in the trash), downloads %3, code snapshots %4. %5 is free.")
                          .arg(formatSize(disk.jobBytes()), formatSize(disk.trashBytes()),
                               formatSize(disk.cacheBytes()), formatSize(disk.snapshotBytes),
                               formatSize(disk.freeBytes)));
        return 0;
    });
}

} // namespace ty::cli
