#include "app/server/engines/kubernetes/PodPoll.h"

#include "app/server/engines/remote/TaskMirror.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/kubernetes/PodAccounts.h"
#include "models/core/Text.h"

#include <QDir>
#include <QRegularExpression>

#include <fcntl.h>

namespace ty::server {
namespace {

/// Of a job's output folder, which has no other place to stay without a volume.
constexpr qint64 mostCollectedBytes = GiB;

class PodReader {
public:
    PodReader(const PodRound& round, PodSighting& sighting, const TaskKey& key, const JobFiles& files)
        : m_round(round), m_job(round.job), m_sighting(sighting), m_key(key), m_files(files)
    {
    }

    bool read()
    {
        if (m_sighting.keeper)
            return readFrom(*m_sighting.keeper) && attend();
        if (m_sighting.pod.phaseOf(kube::keeperContainer) == kube::ContainerPhase::Waiting)
            return true;
        if (!m_sighting.farewell && !fetchFarewell())
            return false;
        const Account* source = *m_sighting.farewell ? m_sighting.farewell->get() : nullptr;
        if (!source && (m_sighting.hasRunner || m_job.current().runningAt || !m_sighting.pod.wasSeen() || m_job.stale))
            source = m_round.volume.get();
        if (source)
            return readFrom(*source);
        if (m_job.current().runningAt)
            markGap();
        conclude();
        return true;
    }

private:
    bool fetchFarewell()
    {
        const CommandResult result =
            m_sighting.pod.isGone
                ? CommandResult{}
                : m_round.kubectl.run({"logs", m_sighting.pod.name(), "--container=" + kube::keeperContainer});
        // Only the word of the API server or of the node shows that there is none.
        static const QRegularExpression passing("dial tcp|[Tt]imeout|ServiceUnavailable|TooManyRequests");
        if (!m_sighting.pod.isLeaving() && !result.isSuccess()
            && (!result.errors.contains("Error from server") || result.errors.contains(passing)))
            return false;
        m_sighting.farewell = kube::farewellIn(result.output);
        return true;
    }

    bool readFrom(const Account& source)
    {
        const run::RunFolder folder = m_files.runFolderAtWork(m_job, m_key);
        const auto records = readParts(source, recordPartsOf(folder) << FilePart{run::pod::plan, 0, 0});
        if (!records)
            return false;
        m_sighting.report = reportFrom(m_key, *records);
        m_sighting.hasRunner = records->at(ClaimFile).exists();
        m_sighting.lacksPlan = m_sighting.keeper && !records->last().exists();
        if (m_sighting.keeper)
            deliverOrders(m_job, folder, *records, source);

        // What the other pods think of this one does not count.
        const bool hasResult = m_sighting.report.end == TaskReport::End::Recorded;
        if (!hasResult)
            m_sighting.report.end.reset();
        if (m_sighting.hasRunner
            && !(mirror(source, logFilesOf(m_job, m_key, m_files))
                 && mirror(source, eventFilesOf(m_job, m_key, m_files))))
            return false;
        if (!m_sighting.hasMore
            && (hasResult || m_sighting.pod.phaseOf(kube::taskContainer) == kube::ContainerPhase::Ended))
            conclude();
        return true;
    }

    bool mirror(const Account& source, const QList<MirroredFile>& files)
    {
        const std::optional<QList<MirrorProgress>> progress = catchUp(source, files);
        for (qsizetype i = 0; progress && i < files.size(); ++i) {
            m_sighting.grew |= progress->at(i).grew;
            m_sighting.hasMore |= !progress->at(i).isWhole;
            m_sighting.fetched[files[i].remote] = files[i].owner->statusOf(files[i].local).st_size;
        }
        return progress.has_value();
    }

    void conclude()
    {
        TaskReport& report = m_sighting.report;
        m_sighting.isFinal = true;
        if (!report.end)
            std::tie(report.end, report.result.timeMs) = std::pair(TaskReport::End::RunnerLost, toEpochMs(now()));
    }

    bool showLife() const
    {
        return m_sighting.keeper->writeAtomically(run::pod::fetched, run::serialize(m_sighting.fetched));
    }

    /// Tells the keeper what is safe, and lets it go once all is.
    bool attend()
    {
        const bool isLast = m_sighting.isFinal && !m_sighting.report.result.restarts;
        m_sighting.isFinal &= showLife() && (!isLast || m_round.volume || collectOutputs());
        if (m_sighting.isFinal && isLast)
            m_sighting.keeper->writeAtomically(run::pod::collected, "");
        return true;
    }

    bool collectOutputs()
    {
        const ClusterAccount& pod = *m_sighting.keeper;
        if (const qint64 bytes = pod.bytesBelow(m_job.outputFolder); bytes > mostCollectedBytes) {
            m_sighting.notice =
                Tr::tr("Its output folder has %1, and only up to %2 is kept without a volume. Export it to keep it.")
                    .arg(formatSize(bytes), formatSize(mostCollectedBytes));
            return true;
        }
        const Account& owner = m_files.ownerOf(m_job.id);
        QList<MirroredFile> files;
        for (const QString& path : pod.filesBelow(m_job.outputFolder, {})) {
            if (m_sighting.fetched.contains(path.toStdString()) || !path.startsWith(m_job.outputFolder + '/')
                || path != QDir::cleanPath(path))
                continue;
            files << MirroredFile{path.toStdString(), m_files.copyOf(m_job, path).toStdString(), &owner};
            owner.makeFolders(m_files.copyOf(m_job, path).section('/', 0, -2));
            owner.openRegular(files.last().local, O_WRONLY | O_CREAT | O_TRUNC);
        }
        while (!files.isEmpty()) {
            const QList<MirroredFile> some = files.first(std::min<qsizetype>(files.size(), 200));
            const std::optional<QList<MirrorProgress>> progress = catchUp(pod, some);
            if (!progress || !showLife())
                return false;
            const bool isStuck = std::ranges::none_of(*progress, &MirrorProgress::grew); // The server's disk is full.
            for (qsizetype i = some.size() - 1; i >= 0; --i) {
                if (progress->at(i).isWhole || isStuck)
                    files.removeAt(i);
            }
        }
        return true;
    }

    void markGap()
    {
        const std::string mark =
            "[Trainyard: a gap. The pod was removed before the rest of its log could be fetched.]\n";
        const TaskFolder here = m_files.runFolder(m_key);
        here.owner->makeFolders(fromUtf8(here.path));
        const sys::File log = here.owner->openRegular(here.log(), O_RDWR | O_CREAT | O_APPEND);
        const std::string end = log.readAt(std::max<qint64>(log.size() - std::ssize(mark), 0), std::ssize(mark));
        if (end != mark)
            sys::writeAll(log.fd(), end.empty() || end.ends_with('\n') ? mark : '\n' + mark);
        m_sighting.grew = true;
        m_sighting.notice =
            Tr::tr("Its pod was removed before all was fetched, so its log, metrics and curves end early.");
    }

    const PodRound& m_round;
    const Job& m_job;
    PodSighting& m_sighting;
    TaskKey m_key;
    const JobFiles& m_files;
};

} // namespace

PodRound makePodRound(PodRound round, const JobFiles& files)
{
    const Attempt& attempt = round.job.current();
    for (qsizetype i = 0; i < round.sightings.size(); ++i) {
        const TaskKey key{round.job.id, attempt.number, attempt.tasks[i].name};
        PodSighting& sighting = round.sightings[i];
        if (!sighting.isFinal)
            sighting.wasCutOff = !PodReader(round, sighting, key, files).read();
        sighting.report.jobId = key.job;
        sighting.report.launchId = key.toString().toStdString();
    }
    return round;
}

} // namespace ty::server
