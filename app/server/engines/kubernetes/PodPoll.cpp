#include "app/server/engines/kubernetes/PodPoll.h"

#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/kubernetes/PodAccounts.h"
#include "app/server/engines/remote/TaskMirror.h"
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
    PodReader(const PodPoll& poll, PodObservation& observation, const TaskKey& key, const JobFiles& files)
        : m_poll(poll), m_job(poll.job), m_observation(observation), m_key(key), m_files(files)
    {
    }

    bool read()
    {
        if (m_observation.sidecar)
            return readFrom(*m_observation.sidecar) && releaseSidecar();
        if (m_observation.pod.phaseOf(kube::sidecarContainer) == kube::ContainerPhase::Waiting)
            return true;
        if (!m_observation.finalDump && !fetchFinalDump())
            return false;
        const Account* source = *m_observation.finalDump ? m_observation.finalDump->get() : nullptr;
        if (!source
            && (m_observation.hasRunner || m_job.current().runningAt || !m_observation.pod.wasSeen() || m_job.stale))
            source = m_poll.volume.get();
        if (source)
            return readFrom(*source);
        if (m_job.current().runningAt)
            markGap();
        markFinal();
        return true;
    }

private:
    bool fetchFinalDump()
    {
        const CommandResult result =
            m_observation.pod.isGone
                ? CommandResult{}
                : m_poll.kubectl.run({"logs", m_observation.pod.name(), "--container=" + kube::sidecarContainer});
        // Only an answer from the API server or the node proves that there is no dump.
        static const QRegularExpression passing("dial tcp|[Tt]imeout|ServiceUnavailable|TooManyRequests");
        if (!m_observation.pod.isLeaving() && !result.isSuccess()
            && (!result.errors.contains("Error from server") || result.errors.contains(passing)))
            return false;
        m_observation.finalDump = kube::finalDumpIn(result.output);
        return true;
    }

    bool readFrom(const Account& source)
    {
        const run::RunFolder folder = m_files.runFolderAtWork(m_job, m_key);
        const auto records = readParts(source, recordPartsOf(folder) << FilePart{run::pod::plan, 0, 0});
        if (!records)
            return false;
        m_observation.report = reportFrom(m_key, *records);
        m_observation.hasRunner = records->at(ClaimFile).exists();
        m_observation.lacksPlan = m_observation.sidecar && !records->last().exists();
        if (m_observation.sidecar)
            deliverOrders(m_job, folder, *records, source);

        // What the other pods think of this one does not count.
        const bool hasResult = m_observation.report.end == TaskReport::End::Recorded;
        if (!hasResult)
            m_observation.report.end.reset();
        if (m_observation.hasRunner
            && !(mirror(source, logFilesOf(m_job, m_key, m_files))
                 && mirror(source, eventFilesOf(m_job, m_key, m_files))))
            return false;
        if (!m_observation.hasMore
            && (hasResult || m_observation.pod.phaseOf(kube::taskContainer) == kube::ContainerPhase::Ended))
            markFinal();
        return true;
    }

    bool mirror(const Account& source, const QList<MirroredFile>& files)
    {
        const std::optional<QList<MirrorProgress>> progress = catchUp(source, files);
        for (qsizetype i = 0; progress && i < files.size(); ++i) {
            m_observation.grew |= progress->at(i).grew;
            m_observation.hasMore |= !progress->at(i).isWhole;
            m_observation.fetched[files[i].remote] = files[i].owner->statusOf(files[i].local).st_size;
        }
        return progress.has_value();
    }

    void markFinal()
    {
        m_observation.isFinal = true;
        m_observation.report.endAsLost(now());
    }

    bool acknowledgeFetched() const
    {
        return m_observation.sidecar->writeAtomically(run::pod::fetched, run::serialize(m_observation.fetched));
    }

    /// Tells the sidecar what the server has fetched, and lets it end once that is everything.
    bool releaseSidecar()
    {
        const bool isLast = m_observation.isFinal && !m_observation.report.result.restarts;
        m_observation.isFinal &= acknowledgeFetched() && (!isLast || m_poll.volume || collectOutputs());
        if (m_observation.isFinal && isLast)
            m_observation.sidecar->writeAtomically(run::pod::collected, "");
        return true;
    }

    bool collectOutputs()
    {
        const ClusterAccount& pod = *m_observation.sidecar;
        if (const qint64 bytes = pod.bytesBelow(m_job.outputFolder); bytes > mostCollectedBytes) {
            m_observation.notice =
                Tr::tr("Its output folder has %1, and only up to %2 is kept without a volume. Export it to keep it.")
                    .arg(formatSize(bytes), formatSize(mostCollectedBytes));
            return true;
        }
        const Account& owner = m_files.ownerOf(m_job.id);
        QList<MirroredFile> files;
        for (const QString& path : pod.filesBelow(m_job.outputFolder, {})) {
            if (m_observation.fetched.contains(path.toStdString()) || !path.startsWith(m_job.outputFolder + '/')
                || path != QDir::cleanPath(path))
                continue;
            files << MirroredFile{path.toStdString(), m_files.copyOf(m_job, path).toStdString(), &owner};
            owner.makeFolders(m_files.copyOf(m_job, path).section('/', 0, -2));
            owner.openRegular(files.last().local, O_WRONLY | O_CREAT | O_TRUNC);
        }
        while (!files.isEmpty()) {
            const QList<MirroredFile> some = files.first(std::min<qsizetype>(files.size(), 200));
            const std::optional<QList<MirrorProgress>> progress = catchUp(pod, some);
            if (!progress || !acknowledgeFetched())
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
        m_observation.grew = true;
        m_observation.notice =
            Tr::tr("Its pod was removed before all was fetched, so its log, metrics and curves end early.");
    }

    const PodPoll& m_poll;
    const Job& m_job;
    PodObservation& m_observation;
    TaskKey m_key;
    const JobFiles& m_files;
};

} // namespace

PodPoll makePodPoll(PodPoll poll, const JobFiles& files)
{
    const Attempt& attempt = poll.job.current();
    for (qsizetype i = 0; i < poll.observations.size(); ++i) {
        const TaskKey key{poll.job.id, attempt.number, attempt.tasks[i].name};
        PodObservation& observation = poll.observations[i];
        if (!observation.isFinal)
            observation.wasCutOff = !PodReader(poll, observation, key, files).read();
        observation.report.jobId = key.job;
        observation.report.launchId = key.toString().toStdString();
    }
    return poll;
}

} // namespace ty::server
