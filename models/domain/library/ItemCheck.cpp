#include "models/domain/library/ItemCheck.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/SpecCheck.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace ty {
namespace {

std::optional<QString> itemNameError(const LibraryItem& item)
{
    static const QRegularExpression unusable(R"([/\p{Cc}\p{Zl}\p{Zp}]|^(\.\.?|~)$)");
    if (item.name.isEmpty())
        return Tr::tr("Give the %1 a name.").arg(noun(item.kind));
    if (item.name.toUcs4().size() > limits::nameLength)
        return Tr::tr("A name has %1 characters at most.").arg(limits::nameLength);
    if (item.kind == LibraryKind::Project && item.name.toLower() == "all")
        return Tr::tr("“all” stands for every project.");
    if (item.name.contains(unusable))
        return Tr::tr("A job file would take this name for a path. Leave out “/” and control characters.");
    return std::nullopt;
}

void checkCredential(const Credential& credential, QList<FieldError>& errors)
{
    const bool needsUser = credential.type == CredentialType::Password || credential.type == CredentialType::AccessKey;
    if (needsUser && credential.username.isEmpty())
        errors << FieldError{"username", credential.type == CredentialType::Password
                                             ? Tr::tr("Give the user name.")
                                             : Tr::tr("Give the access key's id.")};
    if (credential.secret.isEmpty())
        return;
    if (credential.secret.size() < shortestSecret)
        errors << FieldError{"secret", Tr::tr("A secret needs %1 characters or more. A shorter one would be masked all "
                                              "over the log.")
                                           .arg(shortestSecret)};
    else if (credential.secret == secretMask)
        errors << FieldError{"secret",
                             Tr::tr("This is the mask, not the secret. Leave it out to keep the stored one.")};
    else if (credential.type == CredentialType::ServiceAccount
             && !QJsonDocument::fromJson(credential.secret.toUtf8()).isObject())
        errors << FieldError{"secret", Tr::tr("This is not the JSON of a service account's key file.")};
}

void checkTemplate(const LibraryItem& item, QList<FieldError>& errors)
{
    const JobSpec& spec = item.spec;
    errors << item.form.check();
    for (const auto& [key, value] :
         {std::pair("project", spec.project), {"template", spec.templateName}, {"snapshot", spec.snapshot}}) {
        if (!value.isEmpty())
            errors << FieldError{"spec." + QString(key), Tr::tr("A template cannot set this.")};
    }
    if (spec.shell)
        errors << FieldError{"spec.shell", Tr::tr("A template cannot set this.")};
    for (const Parameter& parameter : spec.parameters) {
        const DeclaredParameter* declared = item.form.parameter(parameter.name);
        if (spec.isSensitive(parameter.name) || (declared && declared->sensitive))
            errors << FieldError{"spec.parameters." + parameter.name,
                                 Tr::tr("A template can be read, so it cannot hold a sensitive value.")};
        else if (declared && (!declared->flag || declared->name != parameter.name))
            errors << FieldError{"spec.parameters." + parameter.name,
                                 Tr::tr("This parameter is declared, so give its value as its default.")};
    }
}

QList<CredentialType> typesFor(DataKind kind)
{
    if (kind == DataKind::S3 || kind == DataKind::Gcs)
        return {kind == DataKind::S3 ? CredentialType::AccessKey : CredentialType::ServiceAccount};
    return {CredentialType::Token, CredentialType::Password};
}

} // namespace

QList<FieldError> checkCredentials(const JobSpec& spec, const Library& library, const QString& project)
{
    QHash<QString, QList<CredentialType>> wanted{{"environment.credential", {CredentialType::Password}}};
    for (int i = 0; const DataSource& source : spec.dataSources())
        wanted[QString("data[%1].credential").arg(i++)] = typesFor(source.kind);
    for (int i = 0; const Output& output : spec.outputs)
        wanted[QString("outputs[%1].to.credential").arg(i++)] = typesFor(output.to.value_or(DataSource{}).kind);

    QList<FieldError> errors;
    for (const Reference& reference : referencesOf(spec)) {
        if (reference.kind != LibraryKind::Credential)
            continue;
        const LibraryItem* item = library.find(reference.kind, reference.name, project);
        const CredentialType type =
            item ? item->credential.type.value_or(CredentialType::Token) : CredentialType::Token;
        const QList<CredentialType> types = wanted.value(reference.field, {type});
        if (!item)
            errors << FieldError{reference.field, library.whyNotFound(reference.kind, reference.name, project)};
        else if (!types.contains(type))
            errors << FieldError{reference.field, Tr::tr("%1 is of the type %2, and this takes one of the type %3.")
                                                      .arg(inQuotes(item->name), keyOf(type), keyOf(types.first()))};
    }
    return errors;
}

QList<FieldError> checkItem(const LibraryItem& item, const Library& library)
{
    QList<FieldError> errors;
    if (const std::optional<QString> error = itemNameError(item))
        errors << FieldError{"name", *error};
    if (!item.project.isEmpty() && !isScoped(item.kind))
        errors << FieldError{"project", Tr::tr("A %1 does not belong to a project.").arg(noun(item.kind))};
    else if (!item.project.isEmpty() && !library.find(LibraryKind::Project, item.project))
        errors << FieldError{"project", library.whyNotFound(LibraryKind::Project, item.project)};

    const JobSpec& spec = item.spec;
    if (item.kind == LibraryKind::Credential)
        checkCredential(item.credential, errors);
    if (item.kind == LibraryKind::Template)
        checkTemplate(item, errors);
    if (item.kind == LibraryKind::Cluster)
        errors << item.access.check();
    if (item.kind == LibraryKind::Cluster && !item.name.isEmpty() && item.access.isCluster() != spec.isOnCluster())
        errors << FieldError{"engine",
                             spec.isOnCluster()
                                 ? Tr::tr("Say which scheduler the cluster has: slurm or kubernetes.")
                                 : Tr::tr("“local” is the server's own computer. Add a cluster of another name.")};
    if (item.kind == LibraryKind::Environment && !spec.environment->kind)
        errors << FieldError{"kind", Tr::tr("Say which kind it is: host, venv, conda or container.")};
    if (const DataSource source = spec.dataSources().value(0);
        item.kind == LibraryKind::Data && source.isReference() && !source.isRemote())
        errors << FieldError{"path", Tr::tr("Give a path or a URL.")};

    QList<FieldError> inSpec = checkParts(spec) + checkCredentials(spec, library, item.project);
    for (const Reference& reference : referencesOf(spec)) {
        const bool isNeeded =
            !reference.isCopy && reference.kind != LibraryKind::Credential && reference.kind != item.kind;
        if (isNeeded && !library.find(reference.kind, reference.name, item.project))
            inSpec << FieldError{reference.field, library.whyNotFound(reference.kind, reference.name, item.project)};
    }
    for (const FieldError& error : std::as_const(inSpec))
        errors << FieldError{flatField(item.kind, error.field), error.message};
    return errors;
}

} // namespace ty
