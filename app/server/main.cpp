#include "app/server/DiskReserve.h"
#include "app/server/FolderClaim.h"
#include "app/server/NetworkConfig.h"
#include "app/server/Startup.h"
#include "app/server/access/SignInLimit.h"
#include "app/server/api/ChangeFeed.h"
#include "app/server/api/Router.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/backup/Backup.h"
#include "app/server/backup/Restore.h"
#include "app/server/curves/ImportService.h"
#include "app/server/engines/local/LocalEngine.h"
#include "app/server/host/Log.h"
#include "app/server/host/Secret.h"
#include "app/server/host/Settings.h"
#include "app/server/jobs/actions/Batches.h"
#include "app/server/jobs/files/JobSweeper.h"
#include "app/server/jobs/files/SecretUpgrade.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/jobs/queue/ClusterQueues.h"
#include "app/server/jobs/submit/EnvironmentBuild.h"
#include "app/server/jobs/submit/JobSecrets.h"
#include "app/server/library/ComputeCards.h"
#include "app/server/usage/DiskService.h"
#include "app/server/usage/UsageLog.h"
#include "app/server/viewers/ViewerService.h"
#include "app/server/webhooks/WebhookService.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QCommandLineParser>
#include <QDir>

#include "models/core/Version.h"
#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

void emptyScratch(const Accounts& accounts)
{
    for (const Account* account : accounts.isTeam() ? accounts.all() << &accounts.own() : accounts.all()) {
        const QString folder = account->storage().scratch();
        onWorkerThread([account, folder, names = account->list(folder)] {
            for (const QString& name : names)
                account->remove(folder + '/' + name);
        });
    }
}

/// A database that is missing or empty would be taken for a new one, and the files of all jobs for rubbish.
Result<std::unique_ptr<Database>> openDatabase(const JobFiles& files)
{
    const QString file = files.data.database();
    for (const DataFolder& disk : QFileInfo(file).size() == 0 ? files.disks->all() : QList<DataFolder>()) {
        for (const QString& folder : {disk.jobs(), disk.snapshots()}) {
            if (!QDir(folder).isEmpty())
                return Error{ErrorCode::Storage,
                             Tr::tr("%1 is missing or empty, but %2 is not. Bring a backup back with trainctl server "
                                    "restore. To start anew instead, move the folders jobs and snapshots elsewhere.")
                                 .arg(file, folder)};
        }
    }
    // A folder that the user made may be open to others, and the database holds the jobs' variables.
    sys::File::open(file.toStdString(), O_RDWR | O_CREAT);
    return Database::open(file);
}

// NOLINTNEXTLINE(readability-function-size): it makes each service, in the order in which they need each other.
Result<> serve(JobFiles files, FolderClaim& claim, const NetworkConfig& network, Starter& starter)
{
    const DataFolder& data = files.data;
    const Accounts& accounts = *files.accounts;
    DiskReserve reserve(data);
    const std::unique_ptr<Database> opened = TRY(reserve.lendTo([&files] { return openDatabase(files); }));
    const Vault vault = TRY(Vault::open(data.keyFile()));
    emptyScratch(accounts);

    Database& database = *opened;
    Snapshots snapshots(files, vault);
    LocalEngine local(files);
    JobStore store(database);
    LibraryService library(database, store, accounts, vault, local.machine());
    MemberStore members(database, accounts);
    JobRepository repository(database, store, files);
    WebhookService webhooks(database, store, repository, library, network.webhooks);
    const SecretUpgrade secretUpgrade(database, store, repository, library, snapshots, files);
    UsageLog usage(database, repository);
    QueuePolicyStore rules(database);
    EngineRegistry engines(local, library, files, QCoreApplication::applicationDirPath() + "/trainyard-runner");
    JobSecrets secrets{store, repository, library, files};
    JobController controller({database, store, repository, files, std::bind_front(&EngineRegistry::of, &engines),
                              std::bind_front(&JobSecrets::inputsOf, &secrets),
                              durationSetting("TRAINYARD_RETRY_DELAY", Circumstances().firstRetryDelay)});
    controller.listenTo(local);
    Dispatcher dispatcher(database, repository, controller, engines, rules, members, files);
    const ClusterJobs clusterJobs({database, store, repository, controller, engines, library, members, files});
    Estimator estimator(repository, store, dispatcher);
    QueueService queue(database, repository, rules, dispatcher, estimator);
    ClusterQueues queues(database, repository, queue, engines);
    JobService jobs(store, repository, controller, dispatcher);
    SubmitService submits(store, repository, controller, jobs, dispatcher, estimator,
                          {library, store, snapshots, accounts, rules, engines}, files);
    JobSweeper sweeper(store, repository, engines, snapshots, files);
    JobTrash trash(store, repository, controller, library);
    DiskService disk{store, repository, trash, files};
    BackupService backups(store, engines, files, vault);
    ChangeFeed feed(store, repository, dispatcher, library, members);
    const QByteArray token = newSecret();
    Tokens tokens(database, vault, members.serverAdmin().name, token);
    SignInLimit signIns;
    NoteStore notes(database);
    AuditLog audit(database);
    QObject::connect(&audit, &AuditLog::grew, &feed, &ChangeFeed::announceAudit);
    QObject::connect(&trash, &JobTrash::expiring, &audit, [&audit](const Job& job) {
        audit.add({"trainyard"}, "job.expire", job.id,
                  Tr::tr("Removed the job %1 of %2 for good, after its time in the trash.")
                      .arg(inQuotes(job.spec.name), inQuotes(job.spec.project)));
    });
    CurveService curves(repository, store, files);
    ViewerService viewers({jobs, repository, secrets, library, curves, engines, files, token, network.links});
    QObject::connect(&tokens, &Tokens::ended, &viewers, &ViewerService::stopMadeBy);
    QObject::connect(&viewers, &ViewerService::changed, &feed, &ChangeFeed::announceViewers);
    QObject::connect(&queue, &QueueService::changed, &feed, &ChangeFeed::announceQueue);
    QObject::connect(&queues, &ClusterQueues::changed, &feed, &ChangeFeed::announceQueue);
    QObject::connect(&engines, &EngineRegistry::connectionChanged, &feed, &ChangeFeed::announceClusters);
    ComputeCardOffer cards(library);
    QObject::connect(&engines, &EngineRegistry::connectionChanged, &cards, &ComputeCardOffer::offer);
    EnvironmentBuilds builds{repository, submits, engines, library, members, notes};
    QObject::connect(&repository, &JobRepository::moving, &submits, [&builds](const Job& job) { builds.adopt(job); });

    ServerInfo info{buildVersion, QCoreApplication::applicationPid(), {}, data.path};
    Batches batches(
        {database, store, repository, jobs, submits, trash, dispatcher, engines, snapshots, members, audit});
    ImportService imports(store, repository, curves, files);
    const ServiceRegistry services(imports, audit, backups, batches, builds, controller, curves, database, disk,
                                   dispatcher, engines, estimator, feed, files, info, jobs, library, members, queue,
                                   queues, repository, rules, secrets, signIns, snapshots, store, submits, sweeper,
                                   tokens, usage, viewers, webhooks);
    dispatcher.releaseQueue();
    // This asks the engine about every started job, so the first client already hears how they ended.
    std::ignore = database.commit();

    http::HttpServer http(apiHandlers(services, {&tensorone::dialect(), &modelarts::dialect()}));
    const quint16 bound = TRY(http.listen(network.endpoint));
    info.url = network.localUrl(bound);
    const QByteArray address = toJson(ServerAddress{info.url, token, info.pid, network.fingerprint});
    TRY(reserve.lendTo([&] { return claim.publish(address); }));

    qCInfo(logServer, "Trainyard %s serves %s at %s", buildVersion, qUtf8Printable(data.path),
           qUtf8Printable(info.url));
    if (!network.fingerprint.isEmpty())
        qCInfo(logServer, "The fingerprint of its certificate is %s", qUtf8Printable(network.fingerprint));
    starter.reportReady();
    QCoreApplication::exec();
    qCInfo(logServer, "The server stops");
    claim.withdraw(!repository.startedHere().isEmpty());
    return database.commit();
}

Result<> runServer(Starter& starter)
{
    QCommandLineParser parser;
    parser.setApplicationDescription(
        Tr::tr("Keeps and runs Trainyard's jobs. The console and trainctl start it when they need it."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"detach", Tr::tr("Go into the background once ready, and log to server.log.")});
    parser.addOption({"port", Tr::tr("The loopback port. By default, a free one."), "number", "0"});
    parser.addOption({"config", Tr::tr("Serve a team, as this file says."), "file"});
    parser.addOption({"restore", Tr::tr("Bring this backup back, and exit."), "folder"});
    parser.addOption({"key", Tr::tr("With --restore: the key to the backup's secrets."), "file"});
    parser.addOption({"without-secrets", Tr::tr("With --restore: go on although that key is lost.")});
    parser.addOption({"incomplete", Tr::tr("With --restore: go on although the backup has lost files.")});
    parser.process(*qApp);
    bool isPort = false;
    const quint16 port = parser.value("port").toUShort(&isPort);
    if (!isPort)
        return Error{ErrorCode::Invalid, Tr::tr("%1 is not a port number.").arg(inQuotes(parser.value("port")))};

    const bool isTeam = parser.isSet("config");
    const TeamConfig config = TRY(isTeam ? TeamConfig::read(parser.value("config")) : TeamConfig{});
    const NetworkConfig network = TRY(isTeam ? NetworkConfig::of(config) : NetworkConfig::personal(port));
    if (isTeam && parser.isSet("port"))
        return Error{ErrorCode::Invalid, Tr::tr("A team server's port is in its config file.")};
    if (isTeam && ::geteuid() == 0)
        return Error{ErrorCode::Invalid, Tr::tr("A team server runs as an account of its own, and never as root.")};
    if (isTeam)
        ::umask(022);

    const DataFolder data = isTeam ? DataFolder{config.dataFolder} : DataFolder::standard();
    const bool restores = parser.isSet("restore");
    if (restores)
        qSetMessagePattern("%{message}");
    const RestoreRequest request{{QFileInfo(parser.value("restore")).absoluteFilePath()},
                                 parser.isSet("key") ? QFileInfo(parser.value("key")).absoluteFilePath() : QString(),
                                 parser.isSet("without-secrets"),
                                 parser.isSet("incomplete")};
    TRY(restores ? checkRestore(request, data, isTeam) : checkIsNoBackup(data));
    FolderClaim claim(data);
    const Result<> lock = claim.take(isTeam);
    if (!lock && lock.error().code == ErrorCode::Conflict && starter.isDetached()) { // Two clients started one at once.
        starter.reportReady();
        return {};
    }
    TRY(lock);
    if (starter.isDetached())
        redirectOutputToLog(data);
    qputenv("TRAINYARD_HOME", data.path.toUtf8());
    QDir::setCurrent("/");
    if (!restores)
        quitOnSignals(qApp);
    // The pool's work waits on disks and on clusters, and neither must hold up a page of the log.
    QThreadPool::globalInstance()->setMaxThreadCount(64);
    // Never destroyed, since work on the pool may outlast everything else.
    static const Accounts& accounts = *new Accounts(data, QCoreApplication::applicationDirPath(), isTeam);
    try {
        const JobFiles files{data, &accounts};
        return restores ? restoreBackup(request, files) : serve(files, claim, network, starter);
    } catch (const std::exception& exception) {
        return Error{ErrorCode::Storage,
                     Tr::tr("The data in %1 could not be read: %2").arg(data.path, fromUtf8(exception.what()))};
    }
}

} // namespace
} // namespace ty::server

int main(int argc, char** argv)
{
    using namespace ty::server;
    Starter starter =
        std::count(argv + 1, argv + argc, std::string_view("--detach")) > 0 ? Starter::detach() : Starter();
    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationVersion(ty::buildVersion);
    qSetMessagePattern("%{time} %{type} %{if-category}%{category}: %{endif}%{message}");
    const ty::Result<> result = runServer(starter);
    if (!result)
        starter.reportFailure(result.error().message);
    return result ? 0 : 1;
}
