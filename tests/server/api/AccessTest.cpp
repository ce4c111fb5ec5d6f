#include "tests/support/Yard.h"

namespace ty::test {

class AccessTest : public QObject {
    Q_OBJECT

    static ServerLocator with(Yard& yard, const QString& secret)
    {
        yard.api();
        return {.remote = ServerAddress{must(yard.locator().find()).url, secret}};
    }

private slots:
    void aTokenOutlastsTheServerAndIsNeverStoredOrShownAgain()
    {
        Yard yard;
        const QString secret = yard.trainctl({"token", "create", "ci"}).output.trimmed();
        VERIFY_CONTAINS(yard.trainctl({"token", "create", "ci"}).errors, "already a token");
        VERIFY_CONTAINS(yard.trainctl({"token", "create", "a/b"}).errors, "no “/”");
        QVERIFY(!must(yard.api().tokens().wait()).items.first().usedAt);
        yard.killServer();

        Api script(with(yard, secret));
        must(script.jobs({}).wait());
        QCOMPARE(script.createToken({"child"}).wait().error().code, ErrorCode::Forbidden);
        QVERIFY(must(yard.api().tokens().wait()).items.first().usedAt);
        QVERIFY(!yard.trainctl({"token", "list", "--json"}).output.contains(secret.toUtf8()));
        QCOMPARE(yard.execute("grep", {"-rq", secret.sliced(3), yard.locator().data.path}).exitCode, 1);
    }

    void revokingOrExpiryClosesOnlyThatTokensStreams_data()
    {
        QTest::addColumn<QString>("refusal");
        QTest::newRow("revoked") << "revoked";
        QTest::newRow("expired") << "“a” has expired";
    }
    void revokingOrExpiryClosesOnlyThatTokensStreams()
    {
        QFETCH(QString, refusal);
        Yard yard;
        const Job job = yard.waitFor(yard.start(Yard::gate()).id, JobStatus::Running);
        const bool expires = refusal != "revoked";
        Api other(with(yard, must(yard.api().createToken({"b"}).wait()).secret));
        Api ending(with(
            yard,
            must(yard.api().createToken({"a", expires ? std::optional(Duration(3000)) : std::nullopt}).wait()).secret));
        QObject owner;
        QStringList closed;
        int ready = 0;
        const auto count = [&ready](const ServerEvent& event) { ready += event.type == "ready" ? 1 : 0; };
        ending.logBytes({job.id}, {.follow = true}, [](const QByteArray&) { return Result<>(); })
            .then(&owner, [&](const Result<>&) { closed << "a"; });
        ending.watch({}, count).then(&owner, [&](const Result<>&) { closed << "a"; });
        other.watch({}, count).then(&owner, [&](const Result<>&) { closed << "b"; });
        if (!expires) {
            WAIT_UNTIL(ready == 2);
            must(ending.revokeToken("a").wait());
        }
        WAIT_UNTIL(closed.size() >= 2);
        VERIFY_CONTAINS(refusalOf(ending.jobs({}).wait()), refusal);
        must(other.jobs({}).wait());
        QCOMPARE(closed.join(' '), "a a");
    }

    void theAuditLogHasWhatWasDoneAndNotWhatWasRefused()
    {
        Yard yard(Yard::twoGpus);
        Api script(with(yard, must(yard.api().createToken({"ci"}).wait()).secret));
        must(script.setQueuePaused({}, true).wait());
        const Job first = yard.start("true");
        const Job second = yard.start("true");
        const Job sweep = yard.start("true", "sweep: {a: [1, 2]}");
        must(script.move(second.id, {QueueStep::Top}).wait());
        must(script.setUrgent(first.id, true).wait());
        must(script.stop(first.id).wait());
        QVERIFY(!script.stop(first.id).wait() && !script.move(first.id, {QueueStep::Up}).wait());
        must(script.stopGroup(sweep.group).wait());
        must(script.remove(second.id).wait());
        must(script.cleanUp({{first.id}}).wait());
        must(script.removeItem(yard.add("projects", "name: old").key()).wait());
        must(script.setQuota({}, {.name = "default", .gpus = 1}).wait());
        must(script.removeQuota({}, {.name = "default"}).wait());
        must(script.setQueuePolicy({}, {.preemption = true}).wait());
        must(script.setGpuMode({}, must(script.serverInfo().wait()).machine.name, 1, GpuMode::Withdrawn).wait());
        must(yard.api().revokeToken("ci").wait());
        yard.killServer();

        QStringList actions;
        for (const AuditEntry& entry : must(yard.api().audit().wait()).items)
            actions.prepend(entry.action + (entry.token == "ci" ? "*" : ""));
        QCOMPARE(actions.join(' '),
                 "token.create queue.pause* job.move* job.urgent* job.stop* sweep.stop* job.delete* job.delete* "
                 "item.delete* quota.set* quota.delete* queue.policy* gpu.mode* token.revoke");
        VERIFY_CONTAINS(yard.trainctl({"audit"}).output, "Deleted the job “job-2” of “default”.");
        QCOMPARE(yard.trainctl({"audit", "--limit=2"}).output.count('\n'), 3);
    }
};

TY_TEST(AccessTest);

} // namespace ty::test

#include "AccessTest.moc"
