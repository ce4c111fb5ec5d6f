#include "tests/kubernetes/Lab.h"

#include <QDir>

namespace ty::test {

Lab::Lab(const char* keys)
{
    writeFile(home() + "/.kube/config", readFile(path("kubeconfig")));
    QDir().mkpath(home() + "/.local/bin");
    for (const char* folder : {"/bin", "/.local/bin"})
        QFile::link(condaPrefix("kubernetes") + "/bin/kubectl", home() + folder + "/kubectl");
    if (keys)
        addCluster("k8s", "lab", keys);
}

Lab::~Lab()
{
    try {
        killServer();
        kubectl("delete services,jobs,resourcequotas --all --wait=false");
        kubectl("delete pods --all --grace-period 1");
    } catch (const std::exception& error) {
        qWarning("The cluster was not cleared: %s", error.what());
    }
}

void Lab::addCluster(const QString& name, const QString& context, const QString& more)
{
    add("clusters", QString("name: %1\ncontext: %2\nnamespace: lab\n%3").arg(name, context, more));
}

Job Lab::start(const QString& command, const QString& more)
{
    return Yard::start(command, (more.contains("environment:") ? "cluster: k8s\n" : venue) + more);
}

Job Lab::startWaiting(const QString& more, const QString& then)
{
    return waitForOutput(start("echo waiting; until [ -e /tmp/go ]; do sleep 0.05; done; " + then, more), "waiting");
}

void Lab::release(const Job& job, const QString& task) const
{
    // The container may end before the reply.
    execute("kubectl", {"exec", podOf(job, task), "--", "touch", "/tmp/go"});
}

Reason Lab::waitForReason(const Job& job, ReasonCode code)
{
    Reason reason;
    WAIT_UNTIL((reason = this->job(job.id).current().reason).code == code || hasEnded(this->job(job.id).status()));
    return reason;
}

QString Lab::history(const Job& job)
{
    QStringList lines;
    for (const JobEvent& event : must(api().events(job.id).wait()).items)
        lines << event.message;
    return lines.join('\n');
}

QString Lab::podOf(const Job& job, const QString& task) const
{
    return kubectl(
        QString(
            "get pods --selector trainyard/launch=%1,trainyard/task=%2 --output 'jsonpath={.items[0].metadata.name}'")
            .arg(job.current().schedulerId, task));
}

QString Lab::objectsOf(const Job& job) const
{
    return kubectl("get pods,jobs,services,secrets,configmaps --output name --selector trainyard/job=" + job.id);
}

} // namespace ty::test
