#include "models/wire/Wire.h"
#include "tests/support/Team.h"

namespace ty::test {

/// Rights that no single route shows.
class RightsTest : public QObject {
    Q_OBJECT

private slots:
    void theStreamFollowsTheRolesAndEndsWithThem()
    {
        Team team;
        team.add("ada", "vision: researcher");
        Api& dee = team.add("dee", "speech: researcher");
        must(team.yard().api().setQueuePaused({}, true).wait());
        team.submit("ada", "true", "name: before");

        QObject owner;
        QByteArray heard;
        int ends = 0;
        const auto listen = [&] {
            heard.clear();
            dee.watch({}, [&heard](const ServerEvent& event) { heard += event.type + ' ' + event.data + '\n'; })
                .then(&owner, [&ends](const Result<>&) { ++ends; });
            WAIT_UNTIL(heard.contains("ready"));
        };
        listen();
        const Job gone = team.submit("ada", "true", "name: meanwhile");
        must(team["ada"].remove(gone.id).wait());
        const Job own = team.submit("dee", "true", "name: own");
        WAIT_UNTIL(heard.contains(own.id.toUtf8()));
        QVERIFY(!heard.contains("before") && !heard.contains(gone.id.toUtf8()) && !heard.contains("audit"));
        const Queue queue = must(dee.queue().wait());
        QVERIFY(queue.items[0].isForeign() && queue.items[0].resources.milliCpus == 10 && queue.items[1].name == "own");

        team.change("dee", "roles: {speech: researcher, vision: viewer}");
        WAIT_UNTIL(heard.contains("before"));
        QCOMPARE(ends, 0);
        team.change("dee", "roles: {speech: researcher}");
        WAIT_UNTIL(ends == 1);
        listen();
        team.change("dee", "disabled: true");
        WAIT_UNTIL(ends == 2);
        VERIFY_CONTAINS(refusalOf(dee.jobs({}).wait()), "disabled");
        VERIFY_CONTAINS(refusalOf(dee.signIn({"dee", team.passwordOf("dee")}).wait()), "disabled");
        QCOMPARE(team.yard().job(own.id).status(), JobStatus::Stopped);

        team.change("dee", "disabled: false");
        listen();
        const QString password = must(team.yard().api().resetPassword("dee").wait()).password;
        WAIT_UNTIL(ends == 3);
        QVERIFY(!dee.signIn({"dee", team.passwordOf("dee")}).wait() && dee.signIn({"dee", password}).wait());
    }

    void urgentJobsNeedThePermissionByEveryWay()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        must(team.yard().api().setQueuePaused({}, true).wait());
        team.yard().add("templates", "{name: rush, urgent: true}");
        for (const char* way : {"urgent: true", "template: rush", "urgent: true\nsweep: {a: [1, 2]}"})
            QCOMPARE(team.trySubmit("ada", "true", way).error().code, ErrorCode::Forbidden);

        const Job job = team.submit("ada", "true");
        must(team.yard().api().setUrgent(job.id, true).wait());
        must(ada.stop(job.id).wait());
        QVERIFY(!must(ada.activate(job.id).wait()).spec.isUrgent());
        team.change("ada", "urgent: true");
        QVERIFY(team.submit("ada", "true", "template: rush").spec.isUrgent());
    }

    void theListOfTokensMarksTheCallersOwn()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        must(ada.createToken({.name = "script"}).wait());
        const QList<ApiToken> tokens = must(ada.tokens().wait()).items;
        QCOMPARE(tokens.size(), 2);
        for (const ApiToken& token : tokens)
            QCOMPARE(token.isCurrent, token.isSignIn);
    }
};

TY_TEST(RightsTest);

} // namespace ty::test

#include "RightsTest.moc"
