#pragma once

#include "models/client/api/Transport.h"
#include "models/domain/access/Access.h"
#include "models/domain/cluster/Cluster.h"
#include "models/domain/job/FileEntry.h"
#include "models/domain/job/JobBatch.h"
#include "models/domain/job/JobPlan.h"
#include "models/domain/job/JobResults.h"
#include "models/domain/job/Viewer.h"
#include "models/domain/library/Library.h"
#include "models/domain/queue/Queue.h"
#include "models/domain/queue/Usage.h"
#include "models/domain/telemetry/Telemetry.h"
#include "models/results/FolderRuns.h"

namespace ty {

struct JobQuery {
    QString name;
    QString project;
    QString status; ///< Keys, separated by commas.
    QString cursor;
    int limit = 1000;
    QString group;        ///< A sweep's id or name.
    QString series;       ///< The jobs and sweeps that have this name, or one that was made from it.
    bool deleted = false; ///< Lists the trash instead.
};

/// One task's log.
struct LogSource {
    QString job;
    int attempt = 0; ///< 0 is the latest.
    QString task;    ///< Empty is all, as one log.

    bool operator==(const LogSource&) const = default;
};

struct LogRange {
    bool follow = false;
    QString grep;
    qint64 offset = 0;
};

struct ServerEvent {
    QByteArray type;
    QByteArray data;
    QByteArray id;
};

/// Whether the server has answered that it cannot reach a cluster, as opposed to not having answered.
bool isClusterAway(const Error& error);

/// The server's routes, as typed calls.
class Api {
public:
    using EventSink = std::function<void(const ServerEvent&)>;

    explicit Api(ServerLocator locator) : m_transport(std::move(locator)) {}

    const ServerLocator& locator() const { return m_transport.locator(); }
    const Transport& transport() const { return m_transport; }

    void relocate(const ServerLocator& locator) { m_transport.relocate(locator); }

    Call<ServerInfo> serverInfo();
    Call<> stopServer();
    /// Into a new folder on the server's computer.
    Call<> backUp(const RemotePath& folder, bool withClusters,
                  const std::function<void(const BackupProgress&)>& progress = {});

    Call<Page<LibraryItem>> wholeLibrary();
    /// With a project, only what that can use.
    Call<Page<LibraryItem>> library(LibraryKind kind, const QString& project = {});
    /// Creates the item, or puts it in place of `old`.
    Call<LibraryItem> saveItem(const LibraryItem& item, const std::optional<ItemKey>& old = {},
                               bool onlyChecks = false);
    Call<LibraryItem> duplicateItem(const ItemKey& key, const QString& newName, const QString& toProject);
    Call<> removeItem(const ItemKey& key);
    Call<ItemUses> usesOf(const ItemKey& key);
    Call<ConnectionTest> testSource(const LibraryItem& item);
    Call<Page<LibraryItem>> discoverEnvironments();

    /// `folder` is where the job is submitted, whose project is its code unless it has any.
    Call<JobPlan> plan(const JobSpec& spec, const QString& folder = {});
    /// `series` is the name that the spec's was made from, if the user gave none.
    Call<Job> create(const JobSpec& spec, const QString& folder, const QByteArray& idempotencyKey,
                     const QString& series = {});
    Call<SnapshotInfo> uploadSnapshot(const LocalPath& archive);
    Call<FreeName> freeName(const QString& project, const QString& wanted);

    Call<Page<Job>> jobs(const JobQuery& query);
    /// Of all pages.
    Call<QList<Job>> allJobs(const JobQuery& query, qsizetype most = std::numeric_limits<qsizetype>::max());
    Call<Job> job(const QString& id);
    Call<Job> stop(const QString& id, const StopOptions& options = {});
    Call<Page<Job>> stopGroup(const QString& id);
    Call<Job> pause(const QString& id);
    Call<Job> activate(const QString& id);
    /// Gives the new job.
    Call<Job> rerun(const QString& id, bool overwrite = false);
    /// Moves it to the trash.
    Call<> remove(const QString& id);
    Call<Job> restore(const QString& id);
    /// Removes it for good, also from the trash.
    Call<> purge(const QString& id);
    Call<BatchResult> apply(const JobBatch& batch);
    Call<Footprint> footprint(const QString& id);
    Call<QByteArray> exportJob(const QString& id, bool asJson);
    /// The job as a template, which is not saved.
    Call<LibraryItem> asTemplate(const QString& id);

    Call<Estimate> estimate(const QString& id);
    Call<Page<Checkpoint>> checkpoints(const QString& id);
    Call<Page<Delivery>> deliveries(const QString& id, const QString& cursor = {});
    /// A masked address is looked up in `job`.
    Call<Delivery> testWebhook(const Webhook& webhook, const QString& project, const QString& job = {});
    Call<WebhookKey> webhookKey();

    /// Of the clusters, as last seen. The second connects to one that has never been tried.
    Call<Page<ClusterStatus>> clusterStatuses();
    Call<ClusterStatus> clusterStatus(const QString& cluster);
    /// These two end when ssh asks something, or when the test is over.
    Call<ClusterStatus> testCluster(const QString& cluster);
    Call<ClusterStatus> answerPrompt(const QString& cluster, const PromptAnswer& answer);
    Call<Page<QString>> sshHosts();
    /// Of the usual kubeconfig, if none is given.
    Call<Page<KubeContext>> kubeContexts(const QString& kubeconfig = {});
    /// Answers with the job that builds it from the text of an environment.yml.
    Call<Job> buildEnvironment(const ItemKey& key, const QString& cluster, const QByteArray& recipe);

    /// An empty cluster is the server's own computer.
    Call<Queue> queue(const QString& cluster = {}, int limit = 1000);
    Call<Queue> setQueuePaused(const QString& cluster, bool isPaused);
    Call<Queue> setQueuePolicy(const QString& cluster, const QueuePolicy& policy);
    Call<Job> move(const QString& id, const QueueMove& move);
    /// In Slurm's queue, where a job can also be named by Slurm's id.
    Call<Queue> moveOnCluster(const QString& cluster, const QString& job, const QueueMove& move);
    Call<Job> setUrgent(const QString& id, bool isUrgent);
    Call<Page<Quota>> quotas(const QString& cluster = {});
    Call<Quota> setQuota(const QString& cluster, const Quota& quota);
    Call<> removeQuota(const QString& cluster, const Quota& quota);
    Call<Page<NodeReport>> nodes(const QString& cluster = {});
    Call<NodeReport> setGpuMode(const QString& cluster, const QString& node, int gpu, GpuMode mode);
    Call<Usage> usage(const UsageQuery& query);
    Call<QByteArray> usageCsv(const UsageQuery& query);
    Call<DiskUse> disk();
    Call<> chooseJobsFolder(const RemotePath& folder);
    Call<CleanUp> cleanUp(const CleanUp& wanted);

    Call<Page<ApiToken>> tokens();
    Call<ApiToken> createToken(const TokenRequest& request);
    /// By default one's own.
    Call<> revokeToken(const QString& name, const QString& member = {});
    Call<Page<AuditEntry>> audit(const QString& cursor = {});

    Call<ApiToken> signIn(const SignIn& who);
    Call<> signOut();
    Call<> changePassword(const PasswordChange& change);
    Call<Page<Member>> members();
    Call<Member> member(const QString& name);
    /// These two answer with the password.
    Call<Member> addMember(const Member& member);
    Call<Member> resetPassword(const QString& name);
    /// Sends only what differs, so that it undoes no other admin's change.
    Call<Member> changeMember(const Member& old, const Member& wanted);

    /// An empty path lists the home folder.
    Call<Page<FileEntry>> paths(const RemotePath& folder);
    Call<UploadState> uploadPiece(const FileEntry& file, qint64 offset, const QByteArray& bytes, bool isPrivate = false,
                                  const QString& cluster = {});
    /// From an archive in ServerInfo::uploads.
    Call<SnapshotInfo> snapshotOfUpload(const QString& name);

    Call<Page<JobEvent>> events(const QString& id);
    /// Unset times are the job's own start and end. 0 points asks for every sample.
    Call<Metrics> metrics(const QString& id, std::optional<Time> from, std::optional<Time> to, int points,
                          const QString& task = {});
    Call<LogPage> logLines(const LogSource& log, qint64 first, qint64 count);
    Call<LogMatches> searchLog(const LogSource& log, const QString& text, bool isExpression, qint64 around);
    Call<> logBytes(const LogSource& log, const LogRange& range, const Transport::Sink& sink);

    Call<JobResults> results(const QString& id);
    Call<JobDifference> difference(const QString& from, const QString& to);
    Call<ImportedRun> importRun(const FoundRun& run, const QString& project);
    /// With the cursor of an earlier answer, only what has changed since. With an attempt, as they were at its end.
    Call<CurveSet> curves(const QString& id, const QString& since = {}, int attempt = 0);
    Call<Job> setCurvePatterns(const QString& id, const QStringList& patterns);
    Call<Page<FileEntry>> files(const QString& id, const QString& path, bool recursive = false,
                                FileScope scope = FileScope::All);
    Call<> fileBytes(const QString& id, const QString& path, std::optional<qint64> length, const Transport::Sink& sink);

    Call<Page<ViewerTool>> tools();
    Call<Page<Viewer>> viewers();
    /// Ends when the viewer answers or has failed, unless it is not to start yet.
    Call<Viewer> openViewer(const ViewerRequest& request);
    Call<> stopViewer(const QString& id);

    /// These end only when the connection does.
    Call<> watch(const QByteArray& lastEventId, const EventSink& sink);
    Call<> watchJob(const QString& id, const EventSink& sink);

private:
    template <class T>
    Call<T> json(const ApiRequest& request);
    Call<> ignoringAnswer(const ApiRequest& request);
    Call<> eventStream(ApiRequest request, const EventSink& sink);

    Transport m_transport;
};

} // namespace ty
