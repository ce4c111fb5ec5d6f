#include "models/client/session/ServerProfiles.h"
#include "models/wire/Wire.h"
#include "tests/support/Team.h"

namespace ty::test {

class SignInTest : public QObject {
    Q_OBJECT

    /// As on a laptop, where no variable names a server.
    static Outcome trainctl(Team& team, const QStringList& arguments, const QByteArray& input = {})
    {
        return team.yard().execute("env", QStringList{"-u", "TRAINYARD_HOME", programPath("trainctl")} + arguments,
                                   input);
    }

private slots:
    void theConfigIsCheckedAndTheNetworkNeedsTls()
    {
        Team team;
        const QByteArray folder = "dataFolder: " + team.data().toUtf8() + '\n';
        team.yard().killServer();
        VERIFY_CONTAINS(team.launch(folder + "listen: 0.0.0.0").errors,
                        "line 2: listen: Beyond loopback the server needs TLS");
        VERIFY_CONTAINS(team.launch(folder + "certificate: certificate.pem").errors, "both a certificate and its key");
        VERIFY_CONTAINS(team.launch(folder + "prot: 1").errors, "Did you mean “port”?");
        VERIFY_CONTAINS(team.launch(folder + "viewerPorts: 9-1").errors, "range of ports");
        QFile::copy(team.root() + "/certificate.pem", team.root() + "/old.pem");
        team.makeCertificate();
        VERIFY_CONTAINS(team.launch(folder + "certificate: old.pem\nkey: key.pem").errors, "cannot be used");
        QVERIFY(!team.yard().locator().isLocked());

        QCOMPARE(team.launch(folder + "listen: 0.0.0.0\nport: 0\ncertificate: certificate.pem\nkey: key.pem").errors,
                 "");
        VERIFY_CONTAINS(team.yard().trainctl({"server", "status"}).output, team.fingerprint());
    }

    void theFirstAdminSignsInFromTheCommandLine()
    {
        Team team;
        const QByteArray password =
            team.yard().trainctl({"member", "add", "cyd", "--admin", "--account", "cyd"}).output;
        QCOMPARE(team.yard().execute("grep", {"-rq", password.trimmed(), team.data()}).exitCode, 1);
        QCOMPARE(team.yard().execute("grep", {"-rqF", "$argon2id$", team.data()}).exitCode, 0);

        const QStringList login{"login", team.url().sliced(8), "--name", "Cyd"};
        VERIFY_CONTAINS(trainctl(team, login, password).errors, team.fingerprint());
        VERIFY_CONTAINS(trainctl(team, login + QStringList{"--fingerprint", "AB:CD"}, password).errors,
                        "not the one you gave");
        QCOMPARE(must(team.yard().api().audit().wait()).items.first().action, "member.add");
        QCOMPARE(trainctl(team, login + QStringList{"--fingerprint", team.fingerprint().toLower()}, password).exitCode,
                 0);
        QVERIFY(!(QFile::permissions(ServerProfiles::standardFile()) & (QFile::ReadGroup | QFile::ReadOther)));

        QCOMPARE(trainctl(team, {"member", "add", "ada", "--role", "Vision=researcher"}).exitCode, 0);
        VERIFY_CONTAINS(trainctl(team, {"member", "set", "ada", "--role", "speech=viewer", "--urgent", "yes"}).output,
                        "Researcher in vision · Viewer in speech");
        VERIFY_CONTAINS(trainctl(team, {"member", "set", "ada", "--role", "visoin=viewer"}).errors,
                        "Did you mean “vision”?");
        VERIFY_CONTAINS(trainctl(team, {"member", "disable", "cyd"}).errors, "cannot disable yourself");
        VERIFY_CONTAINS(trainctl(team, {"project", "create", "*"}).errors, "stands for all projects");
        team.yard().write("train.sh", "id -un");
        QCOMPARE(trainctl(team, {"run", "-f", "--", "sh", "train.sh"}).output, "cyd\n");
        QCOMPARE(trainctl(team, {"template", "create", "mine", "--from-job", "train"}).errors, "");
        QCOMPARE(trainctl(team, {"submit", "-f", "-"}, "{name: again, template: mine}").output, "cyd\n");
        QVERIFY(QDir(team.data() + "/members/cyd/uploads").isEmpty(QDir::Files | QDir::Hidden));
        VERIFY_CONTAINS(trainctl(team, {"run", "--workdir", "/gone", "--", "true"}).errors,
                        "does not exist on the server");

        VERIFY_CONTAINS(trainctl(team, {"password"}, password + "short\n").errors, "12 to 1,024");
        QCOMPARE(trainctl(team, {"password"}, password + "a much longer one\r\n").exitCode, 0);
        QCOMPARE(trainctl(team, {"logout"}).exitCode, 0);
        QCOMPARE(must(team.yard().api().tokens().wait()).items.size(), 0);
        VERIFY_CONTAINS(trainctl(team, login, password).errors, "password is wrong");
        QCOMPARE(trainctl(team, login, "a much longer one").exitCode, 0);

        QStringList actions;
        for (const AuditEntry& entry : must(team.yard().api().audit().wait()).items)
            actions.prepend(entry.action);
        QCOMPARE(actions.join(' '),
                 "member.add sign-in member.add member.change member.password sign-out sign-in.refused sign-in");

        team.yard().killServer();
        team.makeCertificate();
        team.start();
        VERIFY_CONTAINS(trainctl(team, {"list"}).errors, "is not the one that you trusted");
        VERIFY_CONTAINS(trainctl(team, {"logout"}).errors, "could not be told");
    }

    void theTokenGoesToTheKeyChainWhereThereIsOne()
    {
        Team team;
        team.add("ada", "vision: viewer", false);
        const QString script = QString("unset TRAINYARD_HOME; echo key | gnome-keyring-daemon --unlock --foreground "
                                       "--components=secrets >/dev/null & "
                                       "trap \"kill $!\" EXIT; until dbus-send --print-reply "
                                       "--dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner "
                                       "string:org.freedesktop.secrets >/dev/null 2>&1; do sleep 0.05; done; "
                                       "echo %1 | \"$0\" login %2 --name ada --fingerprint %3 && \"$0\" server status")
                                   .arg(team.passwordOf("ada"), team.url(), team.fingerprint());
        const Outcome outcome = team.yard().execute("dbus-run-session", {"sh", "-c", script, programPath("trainctl")});
        VERIFY_CONTAINS(outcome.output + outcome.errors, "ada. Viewer in vision");
        const KnownServer known = ServerProfiles().find(team.url());
        QVERIFY(known.usesKeyChain && known.token.isEmpty());
    }

    void guessingIsSlowedAndTellsNoNames()
    {
        Team team;
        team.add("ada", "vision: viewer", false);
        Api anyone(team.with({}));
        for (int i = 0; i < 5; ++i)
            QCOMPARE(refusalOf(anyone.signIn({i % 2 == 0 ? "ada" : " ADA", "guess"}).wait()),
                     refusalOf(anyone.signIn({"zed", "guess"}).wait()));
        QCOMPARE(anyone.signIn({"ada", team.passwordOf("ada")}).wait().error().code, ErrorCode::TooManyTries);
        must(team["ada"].jobs({}).wait());
        QVERIFY(!team.yard().trainctl({"audit"}).output.contains("zed"));
    }
};

TY_TEST(SignInTest);

} // namespace ty::test

#include "SignInTest.moc"

#include <QDir>
