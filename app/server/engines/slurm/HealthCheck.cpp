#include "app/server/engines/slurm/HealthCheck.h"

#include "app/server/engines/remote/SshLink.h"
#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/Replies.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/core/Paths.h"
#include "models/core/Text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>

#include "app/server/engines/remote/Runners.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/Secrets.h"

namespace ty::server {
namespace {

/// Using a runner or a snapshot renews its time, so only those go that no job has needed for a quarter of a year.
constexpr const char* prepareWorkFolder = R"(umask 077; mkdir -p "$1/bin" "$1/jobs" "$1/snapshots" || exit
probe=$(mktemp "$1/bin/.probe-XXXXXX") && rm "$probe" || exit
touch -c "$2" "$2".*
find "$1/bin" "$1/snapshots" -mindepth 1 -maxdepth 1 \( -name 'trainyard-runner-*' -o -name 'code-*' \) -mtime +90 \
    -exec chmod -R u+w {} + -exec rm -rf {} +
[ ! -d "$1/snapshots/.objects" ] || find "$1/snapshots/.objects" -type f -links 1 -delete
if [ -x "$2" ]; then "$2" --version; fi; exit 0)";

constexpr const char* receiveRunner = R"sh(draft=$(mktemp "$1-XXXXXX") || exit
cat >"$draft" && [ "$(wc -c <"$draft")" -eq "$2" ] && chmod 700 "$draft" &&
    { [ -n "$3" ] || "$draft" --version; } && mv -f "$draft" "$1$3" && exit
rm -f "$draft"; exit 1)sh";

class HealthChecker {
public:
    explicit HealthChecker(const HealthCheckOrder& order) : m_order(order), m_status(m_found.status)
    {
        m_status.cluster = order.cluster;
    }

    HealthCheck run()
    {
        if (!identifyHost() || !placeRunner() || !findSlurm())
            return {m_status};
        m_status.state = ClusterState::Degraded;
        findContainerRuntime();
        if (!findNodes())
            return m_found;
        m_status.state = ClusterState::Ready;
        m_status.seenAt = now();
        findRights();
        if (m_order.triesSubmission && trySetup())
            trySubmission();
        return m_found;
    }

private:
    bool note(const QString& step, bool ok, const QString& message)
    {
        m_status.steps << stepNamed(step, ok, message);
        if (!ok)
            m_status.message = message;
        return ok;
    }

    /// A command that did not reach the host leaves the cluster Unreachable, so that the check is tried again.
    bool fail(const QString& step, const CommandResult& result, const QString& sentence)
    {
        if (!result.wasReached)
            m_status.state = ClusterState::Unreachable;
        return note(step, false, (sentence + ' ' + slurm::complaintIn(result.errors)).trimmed());
    }

    CommandResult shell(const QString& script, const QStringList& arguments = {}, const QByteArray& input = {}) const
    {
        return runThrough(*m_order.local, m_order.gateway, script, arguments, input);
    }

    bool identifyHost()
    {
        const CommandResult result = shell(R"(uname -sm; uname -n; id -un; printf %s "$HOME")");
        const QStringList lines = result.output.split('\n');
        if (!result.isSuccess() || lines.size() != 4)
            return fail("connection", result, Tr::tr("No login shell (bash) could be started there."));
        m_status.account = lines[2];
        m_status.home = lines[3];
        note("connection", true, Tr::tr("Signed in to %1 as %2.").arg(lines[1], lines[2]));

        m_processor = lines[0].section(' ', 1);
        if (lines[0].startsWith("Linux ") && m_runners.contains(m_processor))
            return note("architecture", true, lines[0]);
        return note("architecture", false, noRunnerFor(lines[0]));
    }

    /// The login host's runner has the plain name. A node of another kind finds its own beside that.
    bool placeRunner()
    {
        QString folder = m_order.access.workFolderOrDefault();
        m_status.workFolder = absolutePath(folder.replace("{user}", m_status.account), {}, m_status.home);
        QCryptographicHash digest(QCryptographicHash::Sha256);
        for (const QString& path : m_runners)
            digest.addData(runnerBytes(path));
        const QString runner = m_status.workFolder + "/bin/trainyard-runner-" + digest.result().toHex().left(16);

        const CommandResult prepared = shell(prepareWorkFolder, {m_status.workFolder, runner});
        if (!prepared.isSuccess())
            return fail("workFolder", prepared, Tr::tr("%1 cannot be written.").arg(m_status.workFolder));
        note("workFolder", true, m_status.workFolder);

        const bool isThere = prepared.output.startsWith("trainyard-runner");
        QStringList processors = isThere ? QStringList() : m_runners.keys();
        // The login host's comes last, since it is the sign that all are there.
        std::ranges::stable_partition(processors, [this](const QString& one) { return one != m_processor; });
        qint64 copied = 0;
        for (const QString& processor : std::as_const(processors)) {
            const QByteArray bytes = runnerBytes(m_runners[processor]);
            const QString suffix = processor == m_processor ? QString() : '.' + processor;
            const CommandResult sent = shell(receiveRunner, {runner, QString::number(bytes.size()), suffix}, bytes);
            if (!sent.isSuccess())
                return fail("runner", sent,
                            Tr::tr("The runner could not be copied to %1 and run there.").arg(m_status.workFolder));
            copied += bytes.size();
        }
        m_found.account = std::make_shared<ClusterAccount>(*m_order.local, approachThrough(m_order.gateway, runner),
                                                           m_status, runner);
        return note("runner", true,
                    isThere ? Tr::tr("This version is there already.") : Tr::tr("Copied %1.").arg(formatSize(copied)));
    }

    bool findSlurm()
    {
        static const QRegularExpression version(R"((\d+)\.(\d+)\.[\w.-]+)");
        const CommandResult result =
            m_found.account->execute({"sh", "-c", R"(for c in sbatch squeue scancel scontrol srun sinfo; do
command -v $c >/dev/null || { echo "$c is not on the PATH of a login shell." >&2; exit 1; }; done; sinfo --version)"});
        const QRegularExpressionMatch match = version.match(result.output);
        if (!result.isSuccess() || !match.hasMatch())
            return fail("slurm", result, Tr::tr("Slurm's commands cannot be used there."));
        m_status.slurmVersion = match.captured();
        if (std::pair(match.captured(1).toInt(), match.captured(2).toInt()) < std::pair(22, 5))
            return note("slurm", false,
                        Tr::tr("Slurm %1 is too old. Trainyard needs 22.05 or later.").arg(match.captured()));
        return note("slurm", true, "Slurm " + match.captured());
    }

    /// The script finds the set-up lines in `$setup`. They may hold a secret, which no command line or message shows.
    CommandResult runWithSetup(const QString& script) const
    {
        const QString& setup = m_order.defaults.setup;
        CommandResult result =
            m_found.account->execute({"bash", "-lc", "setup=$(cat); " + script}, std::chrono::seconds(60), setup);
        for (const QString& secret : secretsIn({}, setup))
            result.errors.replace(secret, secretMask);
        return result;
    }

    /// After the cluster's set-up lines, which may load it as a module.
    void findContainerRuntime()
    {
        const QString script =
            R"(eval "$setup" >&2; for c in apptainer singularity podman; do "$c" --version >/dev/null && echo && echo $c && break; done)";
        const QString found = runWithSetup(script).output.trimmed().section('\n', -1);
        if (found == "podman")
            m_status.containerRuntime = found;
        else if (found == "apptainer" || found == "singularity")
            m_status.containerRuntime = "apptainer";
    }

    bool findNodes()
    {
        const CommandResult result = m_found.account->execute(slurm::nodesCommand());
        if (!result.isSuccess())
            return note("nodes", false, slurm::controllerSilence(result.errors));
        const slurm::Inventory inventory = slurm::parseNodes(result.output);
        m_status.partitions = inventory.partitions;
        m_status.nodes = inventory.nodes;
        note("nodes", !inventory.nodes.isEmpty(),
             inventory.nodes.isEmpty() ? Tr::tr("Slurm shows this account no nodes.") : m_status.inventory());
        return true;
    }

    void findRights()
    {
        static const QRegularExpression owner(R"(^SlurmUser\s*= ([^(]+))", QRegularExpression::MultilineOption);
        const QString config = m_found.account->execute({"scontrol", "show", "config"}).output;
        m_status.isOperator = m_status.account == "root" || m_status.account == owner.match(config).captured(1);
        if (m_status.isOperator || !config.contains("accounting_storage/slurmdbd"))
            return;
        const QString level = m_found.account
                                  ->execute({"sacctmgr", "--noheader", "--parsable2", "show", "user", m_status.account,
                                             "format=AdminLevel"},
                                            std::chrono::seconds(15))
                                  .output;
        m_status.isOperator = level.contains("Operator") || level.contains("Administrator");
    }

    bool trySetup()
    {
        if (m_order.defaults.setup.isEmpty())
            return true;
        const CommandResult result =
            runWithSetup("echo " + shellQuote(slurm::scriptStartMark) + R"( >&2; set -e; eval "$setup")");
        return note("setup", result.isSuccess(),
                    result.isSuccess() ? Tr::tr("They work on the login host.")
                                       : Tr::tr("They fail on the login host, with exit code %1. %2")
                                             .arg(result.code)
                                             .arg(slurm::complaintIn(result.errors.section(slurm::scriptStartMark, -1)))
                                             .trimmed());
    }

    void trySubmission()
    {
        const CommandResult result =
            m_found.account->execute(QStringList{"sbatch", "--test-only", "--time=1"}
                                     + slurm::argumentsOf(m_order.defaults) + QStringList("--wrap=true"));
        note("submission", result.isSuccess(),
             result.isSuccess() ? Tr::tr("Slurm would take a job.")
                                : Tr::tr("Slurm would refuse a job with this cluster's defaults: %1")
                                      .arg(slurm::complaintIn(result.errors)));
    }

    const HealthCheckOrder& m_order;
    const QMap<QString, QString> m_runners = runnersBeside(m_order.runnerProgram);
    QString m_processor; ///< Of the login host.
    HealthCheck m_found;
    ClusterStatus& m_status;
};

} // namespace

HealthCheck checkHealth(const HealthCheckOrder& order)
{
    return HealthChecker(order).run();
}

} // namespace ty::server
