#include "tests/clusters/Hpc.h"

#include "models/domain/launch/CommandLine.h"

#include <QDir>

#include <csignal>

namespace ty::test {

QByteArray Hpc::sshConfig(const QString& key, const QString& knownHosts)
{
    QString config;
    for (const char* account : {"member", "colleague", "operator", "guest"})
        config += QString("Host hpc-%1\n  User %1\n").arg(account);
    return (config
            + QString("Host hpc-*\n  HostName login\nHost *\n  IdentityFile %1\n  UserKnownHostsFile %2\n")
                  .arg(key, knownHosts))
        .toUtf8();
}

Hpc::Hpc(const QString& account)
{
    // ssh goes by the system's idea of the home, and not by the variable.
    writeFile(home() + "/.local/bin/ssh", "#!/bin/sh\nexec /usr/bin/ssh -F \"$HOME/.ssh/config\" \"$@\"\n");
    writeFile(home() + "/.ssh/config",
              sshConfig(path("user_key"), writeFile(home() + "/.ssh/known_hosts", knownHost())));
    if (!account.isEmpty())
        addCluster("hpc", "hpc-" + account);
}

Hpc::~Hpc()
{
    try {
        killServer();
        asRoot(R"sh(scancel --quiet --partition=main; scancel --quiet --partition=rush
while [ -n "$(squeue --noheader)" ]; do sleep 0.1; done
cd /run/cluster/home; find . -mindepth 2 -maxdepth 3 ! -name '.bash*' ! -name bin -prune -exec rm -rf {} +)sh");
    } catch (const std::exception& error) {
        qWarning("The cluster was not cleared: %s", error.what());
    }
}

void Hpc::addCluster(const QString& name, const QString& host, const QString& more)
{
    add("clusters", QString("name: %1\nengine: slurm\nssh: '%2'\npollInterval: 1s\n%3").arg(name, host, more));
}

Job Hpc::startWaiting(const QString& more, const QString& then)
{
    return waitForOutput(start(farGate() + "; " + then, more), "waiting");
}

QString Hpc::slurmIdOf(const Job& job)
{
    QString id;
    WAIT_UNTIL(!(id = this->job(job.id).current().schedulerId).isEmpty());
    return id;
}

QString Hpc::as(const QString& account, const QString& script) const
{
    const QString place = path("home/" + account);
    return asRoot(QString("setpriv --reuid %1 --regid %1 --init-groups env -C %2 HOME=%2 bash -ec ").arg(account, place)
                  + shellQuote(script));
}

void Hpc::wrap(const QString& command, const QByteArray& script)
{
    const QString file = writeFile(path("home/member/bin/." + command), "#!/bin/sh\n" + script + '\n');
    QFile::setPermissions(file, QFile::permissions(file) | QFile::ReadOther | QFile::ExeOther);
    std::rename(file.toUtf8(), path("home/member/bin/" + command).toUtf8());
}

void Hpc::signal(const QString& pidFile, int number, bool withChildren)
{
    const pid_t pid = readFile(path(pidFile)).trimmed().toInt();
    if (pid <= 1)
        throw std::runtime_error("there is no process in " + pidFile.toStdString());
    std::vector<pid_t> family = withChildren ? sys::descendantsOf(pid) : std::vector<pid_t>();
    family.insert(family.begin(), pid);
    for (const pid_t member : family) {
        const sys::ProcessId process = sys::ProcessId::of(member).value_or(sys::ProcessId{});
        ::kill(member, number);
        WAIT_UNTIL(number == SIGSTOP || number == SIGCONT || !process.isAlive());
    }
}

void Hpc::restart(const QString& part) const
{
    asRoot(path("cluster.sh") + ' ' + part + " >/dev/null 2>&1");
}

} // namespace ty::test
