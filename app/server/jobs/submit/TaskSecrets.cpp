#include "app/server/jobs/submit/TaskSecrets.h"

#include "app/server/engines/launch/TaskOrders.h"
#include "models/core/Text.h"
#include "models/domain/spec/Secrets.h"
#include "models/snapshot/FileKinds.h"
#include "models/wire/Wire.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace ty::server {
namespace {

constexpr qsizetype distinctive = 8;

/// A secret, and the forms in which programs commonly print one: in a URL, in JSON, in Base64, and line by line.
void addMasks(const QString& secret, std::vector<std::string>& masks)
{
    const QByteArray bytes = secret.toUtf8();
    QByteArrayList forms{bytes, QUrl::toPercentEncoding(secret), asInJson(secret)};
    // Of a key file only the key: its other lines are ordinary words and addresses.
    const QString key = QJsonDocument::fromJson(bytes).object().value("private_key").toString(secret);
    QByteArrayList parts = key.toUtf8().split('\n') << bytes.toBase64();
    // Inside a longer text it starts at one of three places. The characters at its ends depend on its neighbours too.
    for (const qsizetype lead : {0, 1, 2})
        parts
            << (QByteArray(lead, '\0') + bytes).toBase64().left((lead + bytes.size()) * 4 / 3).mid((lead * 4 + 2) / 3);
    for (const char* quote : {"\\'", "'\\''"}) // As Hydra and Python, and as a shell, write it.
        forms << QByteArray(bytes).replace("'", quote) << QByteArray(bytes).replace("\\", "\\\\").replace("'", quote);
    for (const QByteArray& part : parts) {
        if (part.trimmed().size() >= distinctive)
            forms << part.trimmed();
    }
    for (const QByteArray& form : std::as_const(forms)) {
        if (std::ranges::count(masks, form.toStdString()) == 0)
            masks.push_back(form.toStdString());
    }
}

/// A short value that the user has not called a secret may well be a word that the log needs, such as `test`.
void addLikelySecrets(const QStringList& likely, run::Secrets& secrets)
{
    for (const QString& secret : likely) {
        if (secret.size() >= distinctive)
            addMasks(secret, secrets.masks);
    }
}

void addShell(const CallerShell& shell, run::Secrets& secrets)
{
    for (const QString& variable : shell.variables) {
        const QString name = variable.section('=', 0, 0);
        const QString value = variable.mid(name.size() + 1);
        secrets.shellVariables.emplace_back(name.toStdString(), value.toStdString());
        addLikelySecrets(secretsIn(name, value), secrets);
    }
}

/// What `shown` masks, and `real` has.
void addHiddenValues(const JobSpec& shown, const JobSpec& real, const JobFolders& folders, run::Secrets& secrets)
{
    for (const Variable& variable : real.env) {
        if (!shown.env.contains(variable))
            secrets.variables.emplace_back(variable.name.toStdString(), variable.value.toStdString());
    }
    for (const DataSource& source : real.dataSources()) {
        if (!shown.dataSources().contains(source))
            secrets.urls[source.name.toStdString()] = QUrl(source.url).toEncoded().toStdString();
    }
    const Invocation shownCall = invocationOf(shown, folders);
    const Invocation realCall = invocationOf(real, folders);
    if (realCall.script != shownCall.script)
        secrets.scripts[shownCall.script.toStdString()] = realCall.script.toStdString();
    if (realCall.arguments != shownCall.arguments) {
        for (const QString& argument : realCall.arguments)
            secrets.arguments.push_back(argument.toStdString());
    }

    addLikelySecrets(secretsIn(real), secrets);
    for (const Parameter& parameter : hiddenParameters(real)) {
        for (const QString& value : parameter.values) {
            addMasks(value, secrets.masks);
            if (real.parameterStyle == ParameterStyle::Hydra)
                secrets.masks.push_back(hydraValue(value, false).toStdString());
        }
    }
}

run::Login loginOf(const Credential& credential)
{
    // GitHub and GitLab take a token as the password of any user.
    const QString user = credential.username.isEmpty() ? "oauth2" : credential.username;
    return {keyOf(credential.type.value_or(CredentialType::Token)).toStdString(), credential.username.toStdString(),
            credential.secret.toStdString(), (user + ':' + credential.secret).toUtf8().toBase64().toStdString()};
}

} // namespace

QByteArray asInJson(const QString& text)
{
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(2).chopped(2);
}

JobSpec sealedSpecOf(const QString& id, const Member& member, const JobStore& store, const Vault& vault)
{
    const std::optional<Job> job = store.find(id);
    if (!job || (!member.isSingleUser && job->owner != member.name))
        return {};
    return unsealSpec(store.sealedSpec(id), vault).value_or(JobSpec{});
}

QStringList secretsOfCluster(const JobSpec& spec, const LibraryService& library)
{
    const LibraryItem* cluster = library.library().find(LibraryKind::Cluster, spec.cluster);
    return cluster ? secretsIn(library.unsealed(*cluster).spec) : QStringList();
}

JobSpec withSealedIn(const QString& id, JobSpec spec)
{
    spec.shell = spec.shell.value_or(CallerShell{});
    spec.shell->job = id;
    return spec;
}

Result<run::Secrets> secretsFor(const JobSpec& spec, const QByteArray& sealed, const JobFolders& folders,
                                const LibraryService& library, const QString& member)
{
    run::Secrets secrets;
    for (const Reference& reference : referencesOf(spec)) {
        if (!isTaskCredential(reference))
            continue;
        const Result<Credential> credential = library.reveal(reference.name, spec.project, member);
        if (!credential)
            return Error::at({{reference.field, credential.error().message}});
        const run::Login& login = secrets.logins[reference.name.toStdString()] = loginOf(*credential);
        addMasks(credential->secret, secrets.masks);
        secrets.masks.push_back(login.basic);
    }
    for (const Variable& variable : spec.env) {
        if (!variable.credential.isEmpty())
            secrets.variables.emplace_back(variable.name.toStdString(),
                                           secrets.logins[variable.credential.toStdString()].secret);
    }
    if (sealed.isEmpty())
        return secrets;
    addLikelySecrets(secretsOfCluster(spec, library), secrets);

    const std::optional<JobSpec> hidden = unsealSpec(sealed, library.vault());
    if (!hidden)
        return Error::at(
            {{"parameters", Tr::tr("The hidden values were encrypted with a key that is gone. Use Copy & edit, "
                                   "and enter them again.")}});
    addShell(hidden->shell.value_or(CallerShell{}), secrets);
    const JobSpec real = overlay(unmasked(spec, *hidden),
                                 {.parameters = hiddenParameters(overlay(*hidden, {.sensitive = spec.sensitive}))});
    addHiddenValues(spec, real, folders, secrets);
    return secrets;
}

void addSecretFiles(const SealedFiles& files, run::Secrets& secrets)
{
    static const QRegularExpression entry(R"(([\w.-]+)["']?[ \t]*[=:][ \t]*["']?([^\s"']+))");
    static const QRegularExpression random(
        R"(^(?=(.*\d){3})(?=(.*[A-Za-z]){3})([A-Za-z\d+=]{10,}|[\w+=-][\w+/=-]{31,})\z)");
    secrets.files = files.asBytes();
    for (const auto& [path, bytes] : files.contents.asKeyValueRange()) {
        for (const QRegularExpressionMatch& match : entry.globalMatch(QString::fromUtf8(bytes))) {
            // In a file that is named for secrets, a value that looks random is one under any name.
            const QString value = match.captured(2);
            const bool isSecret = isSecretFile(path) && value.contains(random);
            addLikelySecrets(isSecret ? QStringList{value} : secretsIn(match.captured(1), value), secrets);
        }
    }
}

} // namespace ty::server
