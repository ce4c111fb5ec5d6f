#include "app/cli/support/Command.h"

namespace ty::cli {
namespace {

void declareTokenCreate(Command command)
{
    const QString& name = command.text("NAME", "The token's name, which says what it is for");
    const QString& expiresIn =
        command.text("--expires-in DURATION", "Let it expire after this long, such as 90d (default: never)");
    const bool& accessKey = command.flag("--access-key", "Make it an access key too, for a cloud's SDK to sign with");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        DocumentNode document = DocumentNode::map();
        document.addText("name", name);
        document.addText("expiresIn", expiresIn);
        document.add("accessKey", DocumentNode::boolean(accessKey));
        const TokenRequest request = TRY(readTokenRequest(document));
        const ApiToken token = TRY(session.ask(session.api().createToken(request)));
        printLineOrJson(json, token, token.secretText());
        printNote(Tr::tr("It is shown only this once."));
        return 0;
    });
}

Result<int> printTokens(Session& session, bool json)
{
    const Page<ApiToken> tokens = TRY(session.ask(session.api().tokens()));
    QList<QStringList> rows{headings(tokenTitles())};
    for (const ApiToken& token : tokens.items)
        rows << token.cells();
    printTableOrJson(json, tokens.items, rows);
    return 0;
}

} // namespace

void declareToken(Command command)
{
    declareTokenCreate(command.subcommand("create", "Make a token, and print its secret"));
    Command list = command.subcommand("list", "List the tokens, without their secrets");
    list.runs([&json = list.json()](Session& session) { return printTokens(session, json); });
    Command revoke = command.subcommand("revoke", "End a token, and close its open streams");
    revoke.runs([&name = revoke.text("NAME", "The token's name"),
                 &member = revoke.text("--member NAME", "The token's owner, if that is not you")](
                    Session& session) -> Result<int> {
        TRY(session.ask(session.api().revokeToken(name, member)));
        printLine(Tr::tr("%1: revoked").arg(name));
        return 0;
    });
}

} // namespace ty::cli
