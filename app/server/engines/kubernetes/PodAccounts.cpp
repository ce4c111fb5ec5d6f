#include "app/server/engines/kubernetes/PodAccounts.h"

#include "app/common/protocol/Frames.h"
#include "app/common/protocol/Pod.h"
#include "app/server/engines/kubernetes/Manifests.h"
#include "app/server/engines/kubernetes/PodStatus.h"
#include "models/core/Text.h"

#include "app/server/engines/remote/Runners.h"
#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QThread>
#include <QtEndian>

namespace ty::server::kube {
namespace {

/// Another setting or another runner gets another helper.
QString helperNameFor(const ClusterStatus& cluster, const ClusterAccess& access, const KubernetesOptions& options,
                      const QString& runnerProgram)
{
    const QByteArray all = QJsonDocument(helperOf({}, access, options)).toJson() + cluster.account.toUtf8()
                           + QFileInfo(runnerProgram).lastModified().toString().toUtf8();
    return "trainyard-files-" + QCryptographicHash::hash(all, QCryptographicHash::Sha256).toHex().left(10);
}

class FinalDump : public Account {
public:
    explicit FinalDump(const QByteArray& plain) : Account({}, {})
    {
        std::string_view rest(plain.constData(), plain.size());
        while (const std::optional<run::Frame> first = run::takeFrame(rest)) {
            const QString head = fromUtf8(first->bytes);
            m_files[head.section(' ', 2).toStdString()] = {
                head.section(' ', 0, 0).toLongLong(), head.section(' ', 1, 1).toStdString(),
                QByteArray::fromStdString(run::takeFrame(rest).value_or(run::Frame{}).bytes)};
        }
    }

    run::Reply ask(const run::Request& request) const override
    {
        run::Reply reply{request.verb == run::Verb::Read ? 0 : EROFS};
        for (size_t at = 0; reply.error == 0 && at + 2 < request.words.size(); at += 3) {
            const auto file = m_files.find(request.words[at]);
            const qint64 offset = std::stoll(request.words[at + 1]);
            if (file == m_files.end() || offset < file->second.offset) {
                reply.words.insert(reply.words.end(), {"-1", "0", {}});
                continue;
            }
            const auto& [start, modified, bytes] = file->second;
            reply.words.insert(reply.words.end(),
                               {std::to_string(start + bytes.size()), modified,
                                bytes.mid(offset - start, std::stoll(request.words[at + 2])).toStdString()});
        }
        return reply;
    }

private:
    struct Rest {
        qint64 offset = 0;
        std::string modified;
        QByteArray bytes;
    };

    std::map<std::string, Rest> m_files;
};

} // namespace

CommandResult placeRunner(const Kubectl& kubectl, const QString& pod, const QString& container, const QString& program)
{
    constexpr const char* receive =
        R"sh(cat >"$1.$$" && [ "$(wc -c <"$1.$$")" -eq "$2" ] && chmod 755 "$1.$$" && "$1.$$" --version && mv -f "$1.$$" "$1")sh";
    const QMap<QString, QString> runners = runnersBeside(program);
    QString processor = runners.firstKey();
    if (runners.size() > 1) {
        const CommandResult asked = kubectl.runInside(pod, container, {"uname", "-m"}, {});
        if (!asked.isSuccess())
            return asked;
        processor = asked.output.trimmed();
    }
    if (!runners.contains(processor))
        return {.code = 1, .errors = noRunnerFor(processor), .wasReached = true};
    const QByteArray bytes = runnerBytes(runners[processor]);
    return kubectl.runInside(pod, container,
                             {"sh", "-c", receive, "sh", run::pod::runner, QString::number(bytes.size())}, bytes);
}

VolumeAccount::VolumeAccount(const Kubectl& kubectl, const ClusterStatus& cluster, const ClusterAccess& access,
                             const KubernetesOptions& options, const QString& runnerProgram)
    : ClusterAccount(kubectl.local(),
                     kubectl.approachInside("job/" + helperNameFor(cluster, access, options, runnerProgram),
                                            sidecarContainer, {run::pod::runner}),
                     cluster, run::pod::runner),
      m_kubectl(kubectl), m_name(helperNameFor(cluster, access, options, runnerProgram)),
      m_helper(helperOf(m_name, access, options)), m_runnerProgram(runnerProgram)
{
}

run::Reply VolumeAccount::ask(const run::Request& request) const
{
    for (int tries = 0; tries < 2 && ensureHelper(); ++tries) {
        if (run::Reply reply = ClusterAccount::ask(request); reply.error != unreachable)
            return reply;
        const std::scoped_lock lock(m_mutex);
        m_trusted.setRemainingTime(0);
    }
    return {unreachable};
}

Error VolumeAccount::unreachableError() const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_error)
        return ClusterAccount::unreachableError();
    return Error::at({{"cluster", Tr::tr("The volume of %1 cannot be reached, since its helper pod does not run. %2")
                                      .arg(cluster(), *m_error)}},
                     ErrorCode::Unreachable);
}

bool VolumeAccount::ensureHelper() const
{
    const std::scoped_lock lock(m_mutex);
    if (m_trusted.hasExpired()) {
        const bool isThere = std::exchange(m_wasStarted, true) && !m_error
                             && ClusterAccount::ask({run::Verb::Write, helperUseMark}).error == 0;
        m_error = isThere ? std::nullopt : startHelper();
        m_trusted.setRemainingTime(m_error ? 5s : 20s);
    }
    return !m_error;
}

std::optional<QString> VolumeAccount::startHelper() const
{
    QString error = Tr::tr("No pod was made for it. A quota or a policy of the namespace may forbid that.");
    for (const QDeadlineTimer timeout(60s); !timeout.hasExpired(); QThread::msleep(300)) {
        const Result<QJsonObject> pods =
            m_kubectl.get(m_kubectl.pathOf("pods") + "?labelSelector=job-name%3D" + m_name);
        if (!pods)
            return pods.error().message;
        const Pod pod{(*pods)["items"][0].toObject()};
        if (const Result<> made = pod.wasSeen() ? Result<>() : m_kubectl.create({m_helper}); !made)
            return made.error().message;
        if (pod.phaseOf(sidecarContainer) == ContainerPhase::Running) {
            const CommandResult placed = placeRunner(m_kubectl, pod.name(), sidecarContainer, m_runnerProgram);
            if (placed.isSuccess() && ClusterAccount::ask({run::Verb::Write, helperUseMark}).error == 0)
                return std::nullopt;
            error = complaintIn(placed.errors);
        } else if (pod.wasSeen()) {
            const std::optional<Pod::Snag> snag = pod.snag();
            error = snag ? snag->reason.text
                         : pod.whyUnplaced().value_or(Reason{.text = Tr::tr("It is still starting.")}).text;
            if ((snag && snag->isFinal) || error.contains("not found"))
                break;
        }
    }
    m_kubectl.run({"delete", "job", m_name, "--wait=false"}); // A Job that never starts would never end.
    return error;
}

std::shared_ptr<const Account> finalDumpIn(const QString& output)
{
    constexpr quint32 mostBytes = 256 << 20;
    const QString mark = fromUtf8(std::string(run::pod::finalDumpMark));
    const QByteArray packed = QByteArray::fromBase64(output.section(mark, 1).section('\n', 0, 0).toLatin1());
    const QByteArray plain = packed.size() > 4 && qFromBigEndian<quint32>(packed.constData()) < mostBytes
                                 ? qUncompress(packed)
                                 : QByteArray();
    return plain.isEmpty() ? nullptr : std::make_shared<FinalDump>(plain);
}

} // namespace ty::server::kube
