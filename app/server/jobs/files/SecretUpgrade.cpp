#include "app/server/jobs/files/SecretUpgrade.h"

#include "app/server/host/Log.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "models/core/Background.h"
#include "models/domain/spec/Secrets.h"

#include <QDeadlineTimer>

#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

bool hasRunner(const Job& job)
{
    return holdsResources(job.status()) || (!hasEnded(job.status()) && job.current().handedAt);
}

/// Overwrites each secret in place with as many stars, since the log's index and times go by offsets.
void maskLog(const TaskFolder& folder, const QStringList& secrets)
{
    const sys::File log = folder.owner->openRegular(folder.log(), O_RDWR);
    for (const QString& secret : secrets) {
        const std::string bytes = secret.toStdString();
        const std::string stars(bytes.size(), '*');
        for (qint64 offset = 0; secret.size() >= secretMask.size() && offset < log.size(); offset += MiB) {
            const std::string piece = log.readAt(offset, MiB + std::ssize(bytes));
            for (size_t at = piece.find(bytes); at != std::string::npos; at = piece.find(bytes, at + bytes.size()))
                std::ignore = ::pwrite(log.fd(), stars.data(), stars.size(), offset + static_cast<qint64>(at));
        }
    }
}

} // namespace

SecretUpgrade::SecretUpgrade(Database& database, JobStore& store, JobRepository& repository, LibraryService& library,
                             Snapshots snapshots, JobFiles files)
    : m_database(database), m_store(store), m_repository(repository), m_vault(library.vault()),
      m_snapshots(std::move(snapshots)), m_files(std::move(files)), m_hasSealed(library.sealPlainSecrets())
{
    // Those that may start at once come first. A snapshot's files go to the owner of its oldest job.
    for (const Database::Row& row :
         database.read("SELECT id FROM unsealed_jobs JOIN jobs ON id = job ORDER BY status != 'queued', number"))
        m_due << row[0].toString();
    connect(&repository, &JobRepository::changed, this, [this](const Job& job) {
        if (!hasRunner(job) && m_started.remove(job.id)) {
            m_due << job.id;
            m_timer.start();
        }
    });
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this] { work(std::chrono::milliseconds(20)); });
    work(std::chrono::seconds(5));
}

void SecretUpgrade::work(Duration slice)
{
    for (const QDeadlineTimer deadline(slice); !m_due.isEmpty() && !deadline.hasExpired();) {
        const std::optional<Job> job = m_repository.findAnywhere(m_due.takeFirst());
        if (job && hasRunner(*job))
            m_started << job->id;
        else if (job)
            seal(*job);
    }
    if (!m_due.isEmpty())
        m_timer.start();
    else if (std::exchange(m_hasSealed, false))
        m_database.compact();
}

void SecretUpgrade::seal(Job job)
{
    m_database.write("DELETE FROM unsealed_jobs WHERE job = ?", {job.id});
    const bool hasSealedFiles = sealFiles(job);
    const JobSpec plain = job.spec;
    if (masked(plain) == plain && !hasSealedFiles)
        return;
    m_hasSealed = true;
    const JobSpec earlier = unsealSpec(m_store.sealedSpec(job.id), m_vault).value_or(JobSpec{});
    m_store.setSealedSpec(
        job.id, sealSpec(overlay(plain, {.parameters = earlier.parameters, .shell = earlier.shell}), m_vault));

    QStringList secrets = secretsIn(plain);
    maskLaunches(job, secrets);
    secrets.removeIf([](const QString& secret) { return secret.size() < secretMask.size(); });
    for (const QString& secret : std::as_const(secrets)) {
        job.lastOutput.replace(secret, secretMask);
        for (Attempt& attempt : job.attempts) {
            attempt.lastOutput.replace(secret, secretMask);
            attempt.reason.text.replace(secret, secretMask);
        }
    }
    job.spec = withSealedIn(job.id, masked(plain));
    job = m_files.located(job);
    if (job.deletedAt)
        m_store.update(job);
    else
        m_repository.save(job);
    maskRecords(job.id, secrets);
}

/// Gives whether the job's snapshot has any secret files.
bool SecretUpgrade::sealFiles(const Job& job)
{
    if (job.spec.snapshot.isEmpty())
        return false;
    QStringList paths;
    try {
        paths = m_snapshots.sentBy(job.owner).sealPlainSecrets(job.spec.snapshot);
    } catch (const fs::filesystem_error& error) {
        qCWarning(logStorage, "The secret files of %s could not be sealed: %s", qUtf8Printable(job.id), error.what());
    }
    const Account& account = m_files.accountOf(job);
    for (const QString& path : job.spec.isOnCluster() ? QStringList() : paths) {
        const QString copy = job.workFolder + '/' + path;
        if (S_ISREG(account.statusOf(copy.toStdString()).st_mode) && account.remove(copy))
            account.link(copy, QString::fromStdString(run::SnapshotEntry::forSecretFile(path.toStdString()).content));
    }
    return !paths.isEmpty();
}

void SecretUpgrade::maskLaunches(const Job& job, const QStringList& secrets) const
{
    for (const Attempt& attempt : job.attempts) {
        for (const Task& task : attempt.tasks) {
            const TaskFolder folder = m_files.runFolder({job.id, attempt.number, task.name});
            onWorkerThread([folder, secrets] { maskLog(folder, secrets); });
            const sys::File file = folder.read(folder.launch());
            std::optional<run::Launch> launch = run::parse<run::Launch>(file.readAt(0, file.size()));
            if (!launch)
                continue;
            const auto mask = [&secrets](std::string& text) {
                QString changed = QString::fromStdString(text);
                for (const QString& secret : secrets)
                    changed.replace(secret, secretMask);
                text = changed.toStdString();
            };
            mask(launch->script);
            std::ranges::for_each(launch->arguments, mask);
            std::ranges::for_each(launch->variables, mask, &run::Variables::value_type::second);
            std::ranges::for_each(launch->toolVariables, mask, &run::Variables::value_type::second);
            folder.owner->writeAtomically(folder.launch(), run::serialize(*launch));
        }
    }
}

void SecretUpgrade::maskRecords(const QString& id, const QStringList& secrets)
{
    for (const QString& secret : secrets) {
        const QVariantList values{id, asInJson(secret), QString(secretMask)};
        m_database.write("UPDATE events SET document = replace(document, ?2, ?3) WHERE job = ?1", values);
        m_database.write("UPDATE notes SET document = replace(document, ?2, ?3) WHERE subject = ?1", values);
        m_database.write("UPDATE deliveries SET body = replace(body, ?2, ?3) WHERE job = ?1", values);
    }
}

} // namespace ty::server
