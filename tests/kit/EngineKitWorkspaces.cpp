#include "tests/kit/EngineKit.h"

namespace ty::test {
namespace {

/// Runs ssh or scp with the lines that trainctl prints for ~/.ssh/config.
Outcome throughSsh(Yard& yard, const QString& program, const QStringList& arguments, const QByteArray& input = {})
{
    const QString config = writeFile(yard.home() + "/ssh_config", must(yard.trainctl({"ssh", "--config"})).output);
    return yard.execute(program, QStringList{"-F", config} + arguments, input);
}

} // namespace

void EngineKit::sshEntersAWorkspaceThatStopsWhenIdle()
{
    Yard& yard = *m_yard;
    yard.add("credentials", "{name: hub, secret: open-sesame-42}");
    const Job job =
        yard.submit("name: Desk\ntemplate: workspace\nworkdir: none\ncompute: {cpus: 0.1}\nidleTimeout: 1h\n"
                    "env: {WHO: me, TOKEN: {credential: hub}}\n"
                    + venue(false));
    yard.waitForOutput(job, "The workspace is ready");
    const Outcome run =
        throughSsh(yard, "ssh", {"Desk.trainyard", "echo $WHO; echo oops >&2; cat >notes; exit 3"}, "mine\n");
    QCOMPARE(run.output + run.errors.toUtf8(), "me\noops\n");
    QCOMPARE(run.exitCode, 3);
    VERIFY_CONTAINS(throughSsh(yard, "ssh", {"-tt", "Desk.trainyard", "test -t 0 && echo $TOKEN"}).output, "********");

    // Bytes arrive as they are, though they hold a secret.
    const QByteArray bytes = yard.execute("seq", {"400000"}).output + "open-sesame-42";
    QVERIFY(must(throughSsh(yard, "ssh", {job.id + ".trainyard", "cat"}, bytes)).output == bytes);

    // A channel that does not read holds up no other of its connection.
    QCOMPARE(shell(yard,
                   "ssh='ssh -F ../ssh_config -S ../socket'; $ssh -MNf Desk.trainyard >/dev/null 2>&1\n"
                   "head -c 20000000 /dev/zero | $ssh x 'touch begun; until [ -e go ]; do sleep 0.05; done; wc -c' &\n"
                   "$ssh -n x 'until [ -e begun ]; do sleep 0.05; done; sleep 1'; $ssh -n x touch go; wait $!; $ssh "
                   "-qO exit x"),
             "20000000");

    // As VS Code does: a script on standard input starts a server, and a forwarded port reaches that.
    const QByteArray server =
        "import socket\ns = socket.create_server(('127.0.0.1', 0))\nopen('port', 'w').write(str(s.getsockname()[1]))\n"
        "c = s.accept()[0]\nc.sendall(c.recv(9).upper())\n";
    const QString port = must(throughSsh(yard, "ssh", {"-T", "Desk.trainyard"},
                                         "cat >serve.py <<'END'\n" + server
                                             + "END\npython3 serve.py >/dev/null 2>&1 &\n"
                                               "until [ -s port ]; do sleep 0.05; done; cat port\n"))
                             .output;
    QCOMPARE(shell(yard, "mkfifo ~/in; exec 3<>~/in; printf ping >&3; ssh -F ~/ssh_config -W 127.0.0.1:" + port
                             + " Desk.trainyard <~/in"),
             "PING");

    const Job idle = start("echo draft >notes; sleep 600", "idleTimeout: 2s");
    QCOMPARE(keyOf(yard.waitFor(idle.id, JobStatus::Stopped).current().reason.code), "idle");
    QCOMPARE(must(yard.file(idle.id, "code/notes")), "draft\n");
}

void EngineKit::aWorkspaceHasAnEndedJobsFilesAndLeavesThemAsTheyAre()
{
    Yard& yard = *m_yard;
    yard.write("train.sh", "as submitted\n");
    const Job ended = yard.waitFor(start("mkdir runs; echo result >runs/a; ln -s $PWD/runs/a best; "
                                         "echo model >$TRAINYARD_OUTPUT_DIR/b",
                                         "code: " + yard.path() + "\nenv: {WHO: me}")
                                       .id,
                                   JobStatus::Completed);
    yard.write("train.sh", "edited later\n");
    const QString id = must(yard.trainctl({"workspace", ended.id})).output.trimmed();
    yard.waitForOutput(yard.job(id), "The workspace is ready");
    const QString look = "cat train.sh runs/a $TRAINYARD_OUTPUT_DIR/b; echo $WHO; echo changed >best";
    QCOMPARE(must(yard.trainctl({"connect", id, "--", "sh", "-c", look})).output, "as submitted\nresult\nmodel\nme\n");
    QCOMPARE(must(yard.file(ended.id, "code/runs/a")), "result\n");

    must(yard.api().stop(id).wait());
    yard.waitFor(id, JobStatus::Stopped);
    must(yard.api().activate(id).wait());
    yard.waitFor(id, JobStatus::Running);
    QCOMPARE(must(yard.trainctl({"connect", id, "--", "cat", "runs/a"})).output, "changed\n");
}

} // namespace ty::test
