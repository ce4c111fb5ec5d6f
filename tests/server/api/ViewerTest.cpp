#include "tests/support/Service.h"
#include "tests/support/Web.h"

#include <QFileInfo>
#include <QUrl>

namespace ty::test {

/// The mechanism, with a tool of the user's own. The frameworks suite has TensorBoard and JupyterLab.
class ViewerTest : public QObject {
    Q_OBJECT

    static QString script(const QString& name) { return "python3 " + sourcePath("tests/support/scripts/" + name); }

    static Viewer open(Yard& yard, ViewerRequest request)
    {
        yard.api();
        writeFile(yard.locator().data.path + "/viewers.yaml",
                  ("- name: page\n  program: python3\n  command: exec " + script("show_request.py")
                   + " $VIEWER_PORT $VIEWER_LOGDIR\n"
                     "- {name: absent, title: Absent, program: no-such-viewer, command: no-such-viewer, install: pip "
                     "install it}\n"
                     "- {name: broken, command: echo Out of luck; exit 3}")
                      .toUtf8());
        request.allowShared |= request.tool != "page" || yard.execute("unshare", {"-rn", "true"}).exitCode != 0;
        return must(yard.api().openViewer(request).wait());
    }

    static QString detailOf(const QString& page, const QString& name)
    {
        return page.section(name + ' ', 1).section('\n', 0, 0);
    }

private slots:
    void onlyTheLinkLeadsToTheToolAndNoCredentialDoes()
    {
        Yard yard;
        const QString id = yard.run("true").id;
        const Viewer viewer = open(yard, {"page", {id}});
        QCOMPARE(viewer.message, "Running.");
        const ServerAddress api = must(yard.locator().find());
        QVERIFY(QUrl(viewer.url).port() != QUrl(api.url).port());

        const QString page =
            fetchRaw(viewer.url + "a?b=c", "Authorization: Bearer " + api.token.toUtf8() + "\r\nX-Kept: 1\r\n");
        QCOMPARE(detailOf(page, "path"), "/a?b=c");
        QVERIFY(page.contains("x-kept: 1") && !page.contains(api.token));
        const QString secret = must(yard.api().createToken({"a"}).wait()).secret;
        QVERIFY(!fetchRaw(viewer.url, "Authorization: Bearer " + secret.toUtf8() + "\r\n").contains(secret.toUtf8()));
        for (const QString& wrong :
             {viewer.url.section("/v/", 0, 0) + '/', viewer.url.chopped(2) + "_/", viewer.url.chopped(1) + "x/"})
            VERIFY_CONTAINS(fetchRaw(wrong), "404 Not Found");

        QCOMPARE(open(yard, {"page", {id}}).url, viewer.url);
        VERIFY_CONTAINS(yard.trainctl({"viewer", "list"}).output, viewer.url);
        QCOMPARE(yard.trainctl({"viewer", "stop", viewer.id}).exitCode, 0);
        WAIT_UNTIL(!QFileInfo::exists("/proc/" + detailOf(page, "pid")));
        QCOMPARE(fetchRaw(viewer.url), "");
    }

    void aToolWithoutASignInHasANetworkOfItsOwn()
    {
        Yard yard;
        if (yard.execute("unshare", {"-rn", "true"}).exitCode != 0)
            QSKIP("This account may not make namespaces.");
        // As an account without privileges, whoever runs the test, and in an environment that needs activating.
        QCOMPARE(
            yard.execute("unshare", {"--map-user=65534", "--map-group=65534", programPath("trainctl"), "list"}).errors,
            "");
        yard.write("env/conda-meta/history");
        yard.write("env/etc/conda/activate.d/a.sh", "true");
        yard.write("env/bin/python3", "#!/bin/sh\nexec /usr/bin/python3 \"$@\"");
        const QString id = yard.run("true", "environment: {kind: conda, path: " + yard.path("env") + '}').id;
        const QString page = fetchRaw(open(yard, {"page", {id}}).url);
        VERIFY_CONTAINS(page, "200 OK");
        QVERIFY(detailOf(page, "port").toInt() > 0);
        QCOMPARE(fetchRaw("http://127.0.0.1:" + detailOf(page, "port") + '/'), "");
        yard.killServer();
        WAIT_UNTIL(!QFileInfo::exists("/proc/" + detailOf(page, "pid")));
    }

    void withoutNamespacesItAsksFirst()
    {
        Yard yard;
        if (yard.execute("unshare", {"-rn", "true"}).exitCode != 0)
            QSKIP("This account may not make namespaces.");
        QCOMPARE(yard.execute("unshare",
                              {"-r", "sh", "-c", "cd /proc/sys/user; echo 0 >max_net_namespaces; exec \"$0\" list",
                               programPath("trainctl")})
                     .exitCode,
                 0);
        const QString id = yard.run("true").id;
        const Viewer refused = open(yard, {"page", {id}});
        QVERIFY(refused.needsConsent);
        VERIFY_CONTAINS(refused.message, "every account here could read");
        VERIFY_CONTAINS(fetchRaw(refused.url), "502");
        VERIFY_CONTAINS(fetchRaw(open(yard, {.tool = "page", .jobs = {id}, .allowShared = true}).url), "200 OK");
    }

    void itShowsJustTheChosenJobsFilesOrAStartFolder()
    {
        Yard yard;
        QStringList ids;
        for (const QString name : {"a", "b", "c"})
            ids << yard.run(script("write_events.py") + " runs/" + name + " loss 1", "name: " + name).id;
        const QString url = open(yard, {"page", ids.first(2)}).url;
        WAIT_UNTIL(fetchRaw(url).contains("'a/runs/a/events") && fetchRaw(url).contains("'b/runs/b/events"));
        QVERIFY(!fetchRaw(url).contains("runs/c"));
        VERIFY_CONTAINS(fetchRaw(open(yard, {"page", ids.first(1), "code/runs"}).url), "'c/events");
        VERIFY_CONTAINS(refusalOf(yard.api().openViewer({"page", ids, "code/.."}).wait()), "“..”");
        must(yard.api().remove(ids[1]).wait());
        WAIT_UNTIL(!fetchRaw(url).contains("runs/b"));
        must(yard.api().remove(ids[0]).wait());
        WAIT_UNTIL(must(yard.api().viewers().wait()).items.isEmpty());
    }

    void anIdleViewerStopsAndItsLinkExpires()
    {
        Yard yard;
        qputenv("TRAINYARD_VIEWER_IDLE_AFTER", "1s");
        const QString id = yard.run("true").id;
        const Viewer viewer = open(yard, {.tool = "page", .jobs = {id}, .start = false});
        QVERIFY(viewer.state == ViewerState::Idle);
        const QString first = detailOf(fetchRaw(viewer.url), "pid");
        WAIT_UNTIL(!QFileInfo::exists("/proc/" + first));
        VERIFY_CONTAINS(fetchRaw(viewer.url), "200 OK");

        yard.killServer();
        qputenv("TRAINYARD_VIEWER_LINK_LIFE", "1s");
        const QString brief = open(yard, {.tool = "page", .jobs = {id}, .start = false}).url;
        WAIT_UNTIL(must(yard.api().viewers().wait()).items.isEmpty());
        QCOMPARE(fetchRaw(brief), "");
    }

    void aLinkEndsWithTheTokenThatMadeIt()
    {
        Yard yard;
        const ViewerRequest request{.tool = "page", .jobs = {yard.run("true").id}, .allowShared = true};
        const Viewer own = open(yard, request);
        ServerAddress address = must(yard.locator().find());
        address.token = yard.trainctl({"token", "create", "ci"}).output.trimmed();
        const Viewer scripts = must(Api({.remote = address}).openViewer(request).wait());
        VERIFY_CONTAINS(fetchRaw(scripts.url), "200 OK");
        must(yard.trainctl({"token", "revoke", "ci"}));
        WAIT_UNTIL(fetchRaw(scripts.url).isEmpty());
        VERIFY_CONTAINS(fetchRaw(own.url), "200 OK");
    }

    void aToolThatCannotStartSaysWhy()
    {
        Yard yard;
        const QString id = yard.run("true", "name: a").id;
        QCOMPARE(open(yard, {"absent", {id}}).message,
                 "Absent is not installed in any environment of the library. Install it with: pip install it");
        QCOMPARE(open(yard, {"broken", {id}}).message, "broken has ended: Out of luck");
        VERIFY_CONTAINS(yard.trainctl({"visualize", "a", "--tool", "tensorbord"}).errors, "Did you mean “tensorboard”");
    }

    void connectReachesAPortOfTheJobAndOfNobodyElse()
    {
        Yard yard;
        const FileServer other(yard);
        const QString port = QString::number(Service::freePort());
        const QString id = yard.start(script("show_request.py") + ' ' + port, "name: a").id;
        yard.waitForLog(id, "listening");
        VERIFY_CONTAINS(yard.trainctl({"connect", "a", "--port", QString::number(QUrl(other.url("")).port())}).errors,
                        "No process of the job");

        const QString url = yard.trainctl({"connect", "a", "--port", port}).output.trimmed();
        const QByteArray cookie =
            QString(fetchRaw(url, "Accept: text/html\r\n")).section("Set-Cookie: ", 1).section(';', 0, 0).toUtf8();
        const QString root = url.section("/v/", 0, 0);
        QCOMPARE(detailOf(fetchRaw(root + "/static/a.js", "Cookie: " + cookie + "\r\n"), "path"), "/static/a.js");
        VERIFY_CONTAINS(fetchRaw(root + "/", "Cookie: " + cookie + "\r\nOrigin: http://127.0.0.1:1\r\n"), "404");
        must(yard.api().stop(id).wait());
        WAIT_UNTIL(must(yard.api().viewers().wait()).items.isEmpty());
    }
};

TY_TEST(ViewerTest);

} // namespace ty::test

#include "ViewerTest.moc"
