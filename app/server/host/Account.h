#pragma once

#include "app/common/protocol/AccountAgent.h"
#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/protocol/RunFolder.h"
#include "app/common/system/ProcessScope.h"
#include "models/core/DataFolder.h"
#include "models/domain/job/FileEntry.h"
#include "models/domain/job/Job.h"

#include <QProcess>

#include <sys/stat.h>

namespace ty::server {

struct PathInfo {
    enum class Kind { Missing, File, Folder };

    Kind kind = Kind::Missing;
    bool isReadable = false;
    bool isExecutable = false;
    bool isWritable = false;
    bool isHidden = false; ///< It counts as missing, since a folder above it may not be entered.
};

/// The owner of jobs. Every process that is started or signalled for a job, and every path of a job or a user that is
/// opened, goes through here. Any thread may call it. What fails leaves the cause in errno.
class Account {
public:
    struct Details {
        QString name;
        QString home;
        QString shell = "/bin/sh";
        QString runtimeFolder; ///< XDG_RUNTIME_DIR, or empty.
        QString morePath;      ///< Where else programs are looked for.
        DataFolder storage;    ///< Has its cache, its scratch folder and its uploads.
    };

    /// The errno when the account itself cannot be reached, which says nothing about the path.
    static constexpr int unreachable = EHOSTDOWN;

    virtual ~Account() = default;

    const QString& name() const { return m_details.name; }
    const QString& home() const { return m_details.home; }
    const DataFolder& storage() const { return m_details.storage; }
    QString runtimeFolder() const;
    /// What a task starts with. None of it comes from the shell that happened to start the server.
    virtual QList<Variable> loginVariables() const;
    /// The path of an outside program, such as git. Empty if it is not installed.
    virtual QString findProgram(const QString& name) const;
    /// Whether the account is a member's on a team server, who may well sit at another computer.
    virtual bool isMembers() const { return false; }
    /// Where it is, for a reader who sits elsewhere: "the server", or the name of a cluster.
    virtual QString place() const;
    /// Why nothing can be done as this account at the moment.
    virtual std::optional<QString> error() const { return std::nullopt; }
    /// Whether error() is only that the account has been too slow, and is left alone for a while.
    virtual bool isResting() const { return false; }

    PathInfo inspect(const QString& path) const;
    /// The names in a folder, sorted.
    QStringList list(const QString& folder, qint64 most = 200'001) const;
    /// The path itself under its real path, and then up to `most` entries of a folder under their names. Links are
    /// followed, but not out of `roots`, if any are given. Empty on a failure.
    QList<FileEntry> describe(const QString& path, qint64 most, const QStringList& roots = {}) const;
    /// Empty if it cannot be read.
    QByteArray readSmallFile(const QString& path) const;
    sys::File open(const std::string& path, int flags) const;
    /// For what a job could have replaced: only a regular file, and never through a link in its place.
    sys::File openRegular(const std::string& path, int flags = 0) const;
    /// Of a link itself. All zeros if there is nothing.
    struct stat statusOf(const std::string& path) const;
    /// Empty if it is no link.
    QString linkTarget(const QString& path) const;
    /// Without any link in it. Empty if there is nothing.
    QString realPath(const QString& path) const;
    /// Of the regular files. Follows no link.
    qint64 bytesBelow(const QString& folder) const;
    QStringList filesBelow(const QString& folder, const std::string& partOfName) const;
    run::FoundCheckpoints checkpointsOf(const Job& job) const;

    bool makeFolders(const QString& path, int mode = 0755) const;
    bool writeAtomically(const std::string& path, const std::string& bytes) const;
    bool rename(const QString& path, const QString& to) const;
    bool link(const QString& path, const QString& target) const;
    bool stamp(const QString& path, Time modified, int mode) const;
    /// Adds to an upload, which the same `size` and `identity` go on with. The identity becomes the file's time, in
    /// milliseconds. The reply's numbers are how much is there, and whether that is all.
    run::Reply storePiece(const QString& path, qint64 offset, std::string bytes, qint64 size, qint64 identity,
                          int mode) const;
    /// Never follows a link, and is not put off by read-only folders. Returns whether the path is gone.
    bool remove(const QString& path) const;

    /// Sets a process up as the runner, with this account and nothing of the server's environment.
    void configureRunner(QProcess& process, const QStringList& arguments) const;
    void sendSignal(qint64 pid, int signal) const;
    /// Kills the process after `timeout`, and deletes it once it has ended. QProcess can kill only the server's own.
    void retire(QProcess* process, Duration timeout) const;
    std::optional<std::vector<pid_t>> survivorsIn(const sys::ProcessScope& scope) const;

    /// For an account that lasts as long as the server.
    std::shared_ptr<const Account> borrowed() const { return {std::shared_ptr<void>(), this}; }

    /// What all of the above is made of.
    virtual run::Reply ask(const run::Request& request) const = 0;
    const QStringList& runnerCommand() const { return m_runner; }

protected:
    /// `runner` is the command that starts a runner as this account.
    Account(Details details, QStringList runner) : m_details(std::move(details)), m_runner(std::move(runner)) {}

private:
    bool does(const run::Request& request) const;

    Details m_details;
    QStringList m_runner;
};

/// The user who runs the server.
class PersonalAccount : public Account {
public:
    PersonalAccount(const DataFolder& data, const QString& runnerProgram);

    run::Reply ask(const run::Request& request) const override { return run::perform(request); }
};

/// A run folder, with the account as which it is read and written.
struct TaskFolder : run::RunFolder {
    const Account* owner = nullptr;
    /// For a folder on a cluster: the arguments with which the owner's runner gets to where the task runs.
    QStringList approach;

    sys::File read(const std::string& file) const { return owner->openRegular(file); }
    /// The start of the epoch if the file is missing.
    Time modifiedAt(const std::string& file) const;
};

Time modifiedAt(const struct stat& status);
FileEntry fileEntryOf(const QString& path, const struct stat& status);
/// Where an open file is now.
QString placeOf(const sys::File& file);

/// Without those that come from a credential, which are secrets.
run::Variables asBytes(const QList<Variable>& variables);

} // namespace ty::server
