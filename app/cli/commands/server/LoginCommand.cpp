#include "app/cli/support/Command.h"
#include "app/cli/support/Prompt.h"
#include "models/client/session/ServerProfiles.h"

#include <QSysInfo>

namespace ty::cli {
namespace {

/// The fingerprint to trust: none if the certificate needs none, else the one that was given or is confirmed now.
Result<QString> agreeOnCertificate(const KnownServer& server, const QString& given)
{
    const QString known = given.isEmpty() ? server.fingerprint : given;
    const Result<ServerInfo> answer = Api({.remote = ServerAddress{server.url, {}, 0, known}}).serverInfo().wait();
    if (answer || answer.error().code == ErrorCode::Unauthorized)
        return known;
    const QString shown = Transport::certificateIn(answer.error());
    if (shown.isEmpty())
        return answer.error();
    if (!given.isEmpty())
        return Error{ErrorCode::Untrusted,
                     Tr::tr("The certificate's fingerprint is not the one you gave. It is %1.").arg(shown)};
    printLine(answer.error().message, stderr);
    if (!isInteractive())
        return Error{ErrorCode::Untrusted,
                     Tr::tr("Compare it with the one from your admin, and give it with --fingerprint.")};
    const QString reply = askLine(Tr::tr("Is it the one that your admin gave you? [y/N]"));
    if (!reply.trimmed().startsWith('y', Qt::CaseInsensitive))
        return Error{ErrorCode::Cancelled, Tr::tr("Nothing was sent.")};
    return shown;
}

} // namespace

void declareLogin(Command command)
{
    const QString& address = command.text("SERVER", "The server's address, such as gpu1.example.org:8443");
    const QString& name = command.text("--name NAME", "Your member name on that server");
    const QString& fingerprint = command.text(
        "--fingerprint HASH", "The fingerprint of the server's certificate, if no authority has signed it");
    command.runs([&](Session&) -> Result<int> {
        const ServerProfiles profiles;
        const QString url = TRY(ServerProfiles::urlFrom(address));
        const QString trusted = TRY(agreeOnCertificate(profiles.find(url), fingerprint));
        SignIn who{name.isEmpty() ? profiles.find(url).member : name, {}, QSysInfo::machineHostName()};
        if (who.name.isEmpty() && !isInteractive())
            return Error{ErrorCode::Invalid, Tr::tr("Give your name with --name, and the password on standard input.")};
        who.name = who.name.isEmpty() ? askLine(Tr::tr("Name:")) : who.name;
        who.password = askSecret(Tr::tr("Password of %1:").arg(who.name));

        TRY(profiles.signIn(url, who, trusted).wait());
        TRY(profiles.setCurrent(url));
        const KnownServer server = profiles.find(url);
        printLine(Tr::tr("Signed in to %1 as %2. trainctl now uses this server.").arg(url, server.member));
        if (!server.usesKeyChain)
            printNote(Tr::tr("There is no key chain here, so the token is in %1.").arg(profiles.file()));
        return 0;
    });
}

void declareLogout(Command command)
{
    command.runs(
        [&forgets = command.flag("--forget", "Also forget the server and its certificate")](Session&) -> Result<int> {
            const ServerProfiles profiles;
            const QString url = profiles.current();
            if (url.isEmpty())
                return Error{ErrorCode::Conflict, Tr::tr("trainctl uses the personal server, which has no sign-in.")};
            const bool isRevoked = TRY(profiles.signOut(url, forgets).wait());
            TRY(profiles.setCurrent({}));
            if (!isRevoked)
                printWarning(Tr::tr("The server could not be told. The token is gone from here, and is listed "
                                    "there until it expires."));
            printLine(Tr::tr("Signed out of %1. trainctl now uses the personal server.").arg(url));
            return 0;
        });
}

void declarePassword(Command command)
{
    command.runs([](Session& session) -> Result<int> {
        const PasswordChange change{askSecret(Tr::tr("Current password:")), askSecret(Tr::tr("New password:"))};
        if (isInteractive() && askSecret(Tr::tr("New password again:")) != change.password)
            return Error{ErrorCode::Invalid, Tr::tr("The two differ, so nothing was changed.")};
        TRY(session.ask(session.api().changePassword(change)));
        printLine(Tr::tr("The password is changed, and your other sign-ins have ended."));
        return 0;
    });
}

} // namespace ty::cli
