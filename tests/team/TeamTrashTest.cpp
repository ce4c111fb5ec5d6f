#include "tests/support/Team.h"

namespace ty::test {

class TeamTrashTest : public QObject {
    Q_OBJECT

private slots:
    void aBatchAndTheTrashGiveEachMemberTheirDue()
    {
        Team team;
        Api& ada = team.add("ada", "vision: researcher");
        Api& bob = team.add("bob", "vision: researcher");
        Api& dee = team.add("dee", "speech: researcher");
        Api& pam = team.add("pam", "vision: admin", false);
        const Job adas = team.yard().waitForEnd(team.submit("ada", "id -un | tee $TRAINYARD_OUTPUT_DIR/who").id);
        const Job bobs = team.yard().waitForEnd(team.submit("bob", "true").id);
        const auto refusal = [&adas](Api& api, JobAction action) {
            return must(api.apply({action, {adas.id}}).wait()).refusals.value(0);
        };

        const BatchResult mixed = must(bob.apply({JobAction::Delete, {adas.id, bobs.id}}).wait());
        QCOMPARE(mixed.ids, QStringList(bobs.id));
        QCOMPARE(mixed.refusals.value(0).code, ErrorCode::Forbidden);
        QCOMPARE(refusal(pam, JobAction::Rerun).code, ErrorCode::Forbidden);

        must(pam.remove(adas.id).wait());
        QCOMPARE(must(dee.allJobs({.deleted = true}).wait()).size(), 0);
        QVERIFY(!refusalOf(dee.job(adas.id).wait()).contains("trash"));
        for (const JobAction action : {JobAction::Restore, JobAction::Purge}) {
            QCOMPARE(refusal(bob, action).code, ErrorCode::Forbidden);
            QCOMPARE(refusal(dee, action).code, ErrorCode::NotFound);
            QCOMPARE(refusal(dee, action).name, "");
        }
        must(ada.restore(adas.id).wait());
        QCOMPARE(team.yard().log(adas.id), "ada\n");
        QCOMPARE(team.yard().completedLog(must(ada.rerun(adas.id).wait()).id), "ada\n");
    }
};

TY_TEST(TeamTrashTest);

} // namespace ty::test

#include "TeamTrashTest.moc"
