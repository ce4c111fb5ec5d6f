#include "tests/support/Team.h"

#include "models/wire/Wire.h"
#include "tests/support/Service.h"

#include <QDir>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::test {
namespace {

constexpr int serverId = 61000;
constexpr std::array accountFiles{"/etc/passwd", "/etc/group", "/etc/subuid", "/etc/subgid"};

void require(int status, const QString& what)
{
    if (status != 0)
        throw std::system_error(errno, std::generic_category(), what.toStdString());
}

} // namespace

Team::Root::Root()
{
    ::umask(022);
    require(::mount("none", path().toUtf8(), "tmpfs", 0, "mode=755"), "mount");
    QByteArray users = "root:x:0:0::/root:/bin/sh\ndaemon:x:1:1::/:/bin/false\ntrainyard:x:61000:61000::/:/bin/false\n";
    QByteArray groups =
        "root:x:0:\ndaemon:x:1:\ntrainyard:x:61000:\ntrainyard-members:x:61099:ada,bob,cyd,dee,daemon,trainyard\n";
    QByteArray ranges;
    for (int id = serverId; const QString name : {"ada", "bob", "cyd", "dee", "outsider"}) {
        const QString home = path() + "/home/" + name;
        users += QString("%1:x:%2:%2::%3:/bin/sh\n").arg(name, QString::number(++id), home).toUtf8();
        groups += QString("%1:x:%2:\n").arg(name).arg(id).toUtf8();
        ranges += QString("%1:%2:65536\n").arg(name).arg((id - serverId) * 1'000'000).toUtf8();
        QDir().mkpath(home);
        require(::chown(home.toUtf8(), id, id) | ::chmod(home.toUtf8(), 0700), home);
    }
    const std::array contents{users, groups, ranges, ranges};
    for (size_t i = 0; const char* file : accountFiles)
        require(::mount(writeFile(path() + file, contents.at(i++)).toUtf8(), file, nullptr, MS_BIND, nullptr), file);

    QDir().mkpath(path() + "/bin");
    for (const char* program : {"/trainyard-server", "/trainyard-runner", "/trainyard-helper"}) {
        QFile::copy(QCoreApplication::applicationDirPath() + program, path() + "/bin" + program);
        require(::chmod((path() + "/bin" + program).toUtf8(), 0755), program);
    }
    const QByteArray helper = (path() + "/bin/trainyard-helper").toUtf8();
    require(::chown(helper, 0, serverId), helper);
    require(::chmod(helper, 04750), helper);
}

Team::Root::~Root()
{
    for (const char* file : accountFiles)
        ::umount2(file, MNT_DETACH);
    ::umount2(path().toUtf8(), MNT_DETACH);
}

Team::Team(const QByteArray& gpuRows) : m_yard(gpuRows), m_port(Service::freePort())
{
    QDir().mkpath(data());
    require(::chmod(m_yard.home().toUtf8(), 0755) | ::chown(data().toUtf8(), serverId, serverId), data());
    must(m_yard.execute("chmod", {"-R", "a+rX", m_yard.home() + "/bin"}));
    makeCertificate();
    start();
    m_yard.add("projects", "name: vision");
    m_yard.add("projects", "name: speech");
}

void Team::makeCertificate() const
{
    must(m_yard.execute("openssl",
                        {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj",
                         "/CN=test", "-keyout", root() + "/key.pem", "-out", root() + "/certificate.pem"}));
    require(::chown((root() + "/key.pem").toUtf8(), serverId, serverId), "key");
}

QString Team::fingerprint() const
{
    const Outcome said =
        m_yard.execute("openssl", {"x509", "-noout", "-sha256", "-fingerprint", "-in", root() + "/certificate.pem"});
    return QString(said.output).section('=', 1).trimmed();
}

Outcome Team::runAs(const QString& account, const QString& script) const
{
    return m_yard.execute("setpriv", {"--reuid", account, "--regid", account, "--init-groups", "env", "-C", "/", "-u",
                                      "XDG_RUNTIME_DIR", "-u", "XDG_CONFIG_HOME", "-u", "XDG_CACHE_HOME",
                                      "HOME=" + homeOf(account), "sh", "-ec", script});
}

Outcome Team::launch(const QByteArray& config) const
{
    return runAs("trainyard",
                 root() + "/bin/trainyard-server --detach --config " + writeFile(root() + "/server.yaml", config));
}

void Team::start() const
{
    must(launch(QString("dataFolder: %1\nport: %2\ncertificate: certificate.pem\nkey: key.pem")
                    .arg(data())
                    .arg(m_port)
                    .toUtf8()));
}

Api& Team::add(const QString& name, const QString& roles, bool hasAccount)
{
    const QString document = QString("{name: %1, account: '%2', roles: {%3}}").arg(name, hasAccount ? name : "", roles);
    const QByteArray added = must(m_yard.call({"POST", "/members", {}, document.toUtf8()}));
    m_passwords[name] = must(fromJson<Member>(added)).password;
    const ApiToken token = must(Api(with({})).signIn({name, m_passwords[name]}).wait());
    return *(m_apis[name] = std::make_unique<Api>(with(token.secret)));
}

void Team::change(const QString& name, const QString& document)
{
    must(m_yard.call({"PATCH", "/members/" + name, {}, document.toUtf8()}));
}

Result<QByteArray> Team::call(const QString& name, const ApiRequest& request)
{
    return Transport((*this)[name].locator()).fetch(request).wait();
}

Result<Job> Team::trySubmit(const QString& name, const QString& command, const QString& more)
{
    const Result<QByteArray> answer = call(name, {"POST", "/jobs", {}, m_yard.jobFileOf(command, more).toUtf8()});
    return answer ? fromJson<Job>(*answer) : answer.error();
}

QString Team::run(const QString& name, const QString& command, const QString& more)
{
    return m_yard.completedLog(submit(name, command, more).id).trimmed();
}

} // namespace ty::test
