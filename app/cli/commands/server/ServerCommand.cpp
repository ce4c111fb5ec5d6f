#include "app/cli/support/Command.h"
#include "app/cli/support/Prompt.h"
#include "models/client/session/ServerProfiles.h"
#include "models/core/Paths.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QThread>

namespace ty::cli {
namespace {

Result<int> printStatus(Session& session, bool json)
{
    const ServerInfo info = TRY(session.api().serverInfo().wait());
    if (json) {
        printJson(info);
        return 0;
    }
    const Machine& machine = info.machine;
    QList<QStringList> rows{
        {Tr::tr("Server"), Tr::tr("running at %1, pid %2").arg(info.url, QString::number(info.pid))},
        {Tr::tr("Version"), info.version},
        {Tr::tr("Data folder"), info.dataFolder},
        {Tr::tr("CPUs"), Tr::tr("%1 of %2 reserved").arg(machine.reserved.cpus()).arg(machine.total.cpus())},
        {Tr::tr("Memory"),
         Tr::tr("%1 of %2 reserved").arg(formatSize(machine.reserved.memory), formatSize(machine.total.memory))}};
    if (const std::optional<ServerAddress> remote = session.api().locator().remote)
        rows[0][1] = Tr::tr("running at %1").arg(remote->url);
    if (info.isTeam())
        rows.insert(1, {Tr::tr("You"), info.member.name + ". " + info.member.rolesText()});
    if (const Result<ServerAddress> address = session.api().locator().find();
        address && !address->fingerprint.isEmpty())
        rows.insert(1, {Tr::tr("Fingerprint"), address->fingerprint});
    for (const Gpu& gpu : machine.gpus)
        rows << QStringList{Tr::tr("GPU %1").arg(gpu.index), gpu.name + ", " + NodeReport::stateOf(gpu).toLower()};
    if (machine.gpus.isEmpty())
        rows << QStringList{Tr::tr("GPUs"), machine.gpuProblem.isEmpty() ? Tr::tr("none") : machine.gpuProblem};
    printTable(rows << QStringList{Tr::tr("Waiting jobs"), QString::number(machine.waitingJobs)});
    return 0;
}

Result<> endServer(Session& session)
{
    const ServerLocator& locator = session.api().locator();
    const Result<ServerAddress> running = locator.find();
    TRY(session.api().stopServer().wait());
    // Until the lock is free, or a waiting client has already started the next server.
    for (const QDeadlineTimer deadline(std::chrono::seconds(30)); locator.isPersonal() && locator.isLocked();
         QThread::msleep(10)) {
        if (const Result<ServerAddress> current = locator.find(); current && running && current->pid != running->pid)
            break;
        if (deadline.hasExpired())
            return Error{ErrorCode::Internal, Tr::tr("The server was told to stop, but is still running.")};
    }
    return {};
}

Result<int> stopServer(Session& session)
{
    const ServerLocator& locator = session.api().locator();
    if (const Result<ServerAddress> running = locator.find(); !running && !locator.isLocked()) {
        printLine(running.error().message);
        return 0;
    }
    TRY(endServer(session));
    printLine(Tr::tr("The server has stopped. Running jobs go on, and queued ones wait for its next start."));
    return 0;
}

Result<int> backUp(Session& session, const QString& folder, bool withClusters)
{
    TRY(session.connect());
    const ServerLocator& locator = session.api().locator();
    const QString path = locator.remote ? folder : absolutePath(folder, QDir::currentPath());
    const ServerInfo info = TRY(session.api().serverInfo().wait());
    StatusLine line;
    const auto progress = [&line](const BackupProgress& state) { line.show(state.text()); };
    TRY(session.api().backUp({path}, withClusters, progress).wait());
    line.show({});
    printLine(Tr::tr("The backup is in %1.").arg(path));
    printLine(Tr::tr("Its secrets open only with %1. Keep a copy of that file in another place.")
                  .arg(DataFolder{info.dataFolder}.keyFile()));
    return 0;
}

/// The server's program does it, since the database and the members' accounts are its business.
Result<int> restore(Session& session, const QStringList& arguments)
{
    const ServerLocator& locator = session.api().locator();
    if (!arguments.contains("--config")) {
        if (locator.remote)
            return Error{ErrorCode::Invalid, Tr::tr("A team server is restored on its own computer, with --config. For "
                                                    "your personal one, first run: trainctl server use personal")};
        TRY(locator.isLocked() ? endServer(session) : Result<>());
    }
    const int exitCode = QProcess::execute(locator.serverProgram, arguments);
    if (exitCode < 0)
        return Error{ErrorCode::Internal, Tr::tr("%1 could not be run to its end.").arg(locator.serverProgram)};
    return exitCode;
}

void declareRestoreOfBackup(Command command)
{
    command.runs([&folder = command.text("FOLDER", "The backup's folder"),
                  &key = command.text("--key FILE", "A copy of secret.key, if the data folder no longer has it"),
                  &withoutSecrets = command.flag("--without-secrets", "Go on although that key is lost"),
                  &incomplete = command.flag("--incomplete", "Go on although the backup has lost files"),
                  &config = command.text("--config FILE", "A team server's config file; stop its service first")](
                     Session& session) {
        QStringList arguments{"--restore", folder};
        if (!key.isEmpty())
            arguments << "--key" << key;
        if (withoutSecrets)
            arguments << "--without-secrets";
        if (incomplete)
            arguments << "--incomplete";
        if (!config.isEmpty())
            arguments << "--config" << config;
        return restore(session, arguments);
    });
}

void declareServerChoice(Command& command)
{
    command.subcommand("list", "List the servers that you have signed in to").runs([](Session&) {
        const ServerProfiles profiles;
        QList<QStringList> rows{{"", "SERVER", "MEMBER"}, {profiles.current().isEmpty() ? "*" : "", "personal", ""}};
        for (const KnownServer& server : profiles.list())
            rows << QStringList{profiles.current() == server.url ? "*" : "", server.url,
                                server.isSignedIn() ? server.member : Tr::tr("%1, signed out").arg(server.member)};
        printTable(rows);
        return 0;
    });
    Command use = command.subcommand("use", "Choose the server that trainctl uses");
    use.runs([&address = use.text("SERVER", "An address, or the word personal")](Session&) -> Result<int> {
        const ServerProfiles profiles;
        const QString url = TRY(address == "personal" ? QString() : ServerProfiles::urlFrom(address));
        if (!url.isEmpty() && !profiles.find(url).isSignedIn())
            return Error{ErrorCode::NotFound, Tr::tr("You are not signed in to %1. Use trainctl login.").arg(url)};
        TRY(profiles.setCurrent(url));
        return 0;
    });
}

} // namespace

void declareServer(Command command)
{
    Command status = command.subcommand("status", "Show the server and its computer; exits 1 if it is not running");
    status.runs([&json = status.json()](Session& session) { return printStatus(session, json); });

    Command start = command.subcommand("start", "Start the personal server, as any other command does");
    start.runs([&json = start.json()](Session& session) -> Result<int> {
        TRY(session.connect());
        return printStatus(session, json);
    });

    Command backup = command.subcommand("backup", "Copy all of the server's data, while it goes on working");
    backup.runs([&folder = backup.text("FOLDER", "A new folder on the server's computer"),
                 &withoutClusters = backup.flag("--without-clusters", "Leave out the results that lie on clusters")](
                    Session& session) { return backUp(session, folder, !withoutClusters); });
    declareRestoreOfBackup(command.subcommand("restore", "Bring a backup back; it starts no job"));
    declareServerChoice(command);
    command.subcommand("stop", "Stop the server; running jobs go on").runs(stopServer);
}

} // namespace ty::cli
