#include "models/domain/spec/SourceCheck.h"

#include "models/core/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace ty {
namespace {

bool staysInside(const QString& path)
{
    const QString clean = QDir::cleanPath(path);
    return !path.isEmpty() && !isAnchored(path) && clean != "." && clean.section('/', 0, 0) != "..";
}

std::optional<QString> urlError(const DataSource& source)
{
    static const std::array forms{
        std::pair(QRegularExpression(R"(^(?i)https?://[^/\s]+\P{Cc}*\z)"), "https://example.org/images.zip"),
        std::pair(QRegularExpression(R"(^(?i)((https?|ssh|git|file)://|\w[\w.-]*@[\w.-]+:|/)\P{Cc}+\z)"),
                  "https://example.org/data.git"),
        std::pair(QRegularExpression(R"(^(?i)s3://\w[\w.-]*(/\P{Cc}*)?\z)"), "s3://bucket/folder"),
        std::pair(QRegularExpression(R"(^(?i)gs://\w[\w.-]*(/\P{Cc}*)?\z)"), "gs://bucket/folder"),
        std::pair(QRegularExpression(R"(^pvc://[a-z0-9][a-z0-9.-]*(/(?!\.\.?(/|$))[^/\p{Cc}]*)*\z)"),
                  "pvc://claim/folder"),
        std::pair(QRegularExpression(R"(^nfs://\w[\w.-]*(/(?!\.\.?(/|$))[^/:\p{Cc}]*)+\z)"), "nfs://server/export")};
    const auto& [form, example] = forms.at(static_cast<size_t>(source.kind) - 1);
    if (std::optional<QString> error = urlSecretError(source.url))
        return error;
    if (source.url.contains(form))
        return std::nullopt;
    return source.url.isEmpty() ? Tr::tr("Give a URL such as %1.").arg(example)
                                : Tr::tr("%1 is not a URL such as %2.").arg(inQuotes(source.url), example);
}

void checkSource(const DataSource& source, const QString& field, QList<FieldError>& errors)
{
    const auto note = [&](const char* key, const std::optional<QString>& error) {
        if (error)
            errors << FieldError{field + '.' + key, *error};
    };
    if (!source.mountAt.isEmpty() && !staysInside(source.mountAt)
        && (!isAbsolute(source.mountAt) || QDir::cleanPath(source.mountAt) == "/"))
        note("mountAt", Tr::tr("Give a place inside the job's folder, such as “data”, or a full path in a container."));
    if (source.isRemote())
        note("url", urlError(source));
    if (source.isReference())
        return;

    const bool isBucket = source.kind == DataKind::S3 || source.kind == DataKind::Gcs;
    const bool isHttp = source.kind == DataKind::Http;
    for (const auto& [key, isMisplaced] :
         {std::pair("checksum", !source.checksum.isEmpty() && !isHttp),
          {"unpack", source.unpack.has_value() && !isHttp},
          {"ref", !source.ref.isEmpty() && source.kind != DataKind::Git},
          {"endpoint", !source.endpoint.isEmpty() && !isBucket},
          {"region", !source.region.isEmpty() && !isBucket},
          {"credential", !source.credential.isEmpty() && (!source.isRemote() || source.isVolume())}}) {
        if (isMisplaced)
            note(key, Tr::tr("A source of the kind %1 has no use for this.").arg(inQuotes(keyOf(source.kind))));
    }
    if (source.ref.startsWith('-') || source.ref.contains(QRegularExpression(R"([\s:*^~])")))
        note("ref", Tr::tr("%1 is not a branch, a tag or a commit.").arg(inQuotes(source.ref)));
    note("endpoint", urlSecretError(source.endpoint));
}

void checkOutput(const Output& output, const QString& field, QList<FieldError>& errors)
{
    static const QRegularExpression placeholder(R"(^\{(output|checkpoints)\}/)");
    if (!staysInside(output.name) || output.name.contains('/'))
        errors << FieldError{field + ".name",
                             Tr::tr("An output needs a name without “/”. It names the copy's folder.")};
    if (QDir::cleanPath(output.source()) != "." && !staysInside(output.source().remove(placeholder)))
        errors << FieldError{field + ".from",
                             Tr::tr("Give output, checkpoints, logs, or a path inside the job's folder.")};
    if (!output.at.isEmpty() && QDir::cleanPath(output.at) != "." && !staysInside(output.at))
        errors << FieldError{field + ".at", Tr::tr("Give a folder inside the destination, or “.” for that itself.")};
    if (output.from.contains('*'))
        errors << FieldError{field + ".from", Tr::tr("Give one file or one folder. “*” is not expanded.")};
    if (output.every && *output.every < std::chrono::seconds(1))
        errors << FieldError{field + ".every", Tr::tr("The shortest time between two copies is 1s.")};
    if (output.to && !output.to->isWritable())
        errors << FieldError{field + ".to",
                             Tr::tr("%1 can only be read. Export to a folder, a volume, S3 or Google Cloud Storage.")
                                 .arg(inQuotes(output.to->name))};
    else if (output.to)
        checkSource(*output.to, field + ".to", errors);
}

} // namespace

std::optional<QString> urlSecretError(const QString& url)
{
    static const QRegularExpression login(R"(^(?i)(https?://[^/@]+|\w+://[^/@:]*:[^/@]*)@)");
    if (!url.contains(login))
        return std::nullopt;
    return Tr::tr("This URL has a login in it, which would be stored and shown. Put that into a credential.");
}

void checkSources(const JobSpec& spec, QList<FieldError>& errors)
{
    for (int i = 0; const DataSource& source : spec.dataSources())
        checkSource(source, QString("data[%1]").arg(i++), errors);
    for (qsizetype i = 0; i < spec.outputs.size(); ++i) {
        const QString field = QString("outputs[%1]").arg(i);
        checkOutput(spec.outputs[i], field, errors);
        if (std::ranges::count(spec.outputs.first(i), spec.outputs[i].name, &Output::name) > 0)
            errors << FieldError{field + ".name", Tr::tr("Two outputs have this name.")};
    }
    if (!spec.startIn.isEmpty() && !staysInside(spec.startIn))
        errors << FieldError{"startIn", Tr::tr("Give a folder inside the code folder, such as “src”.")};
    for (qsizetype i = 0; spec.link && i < spec.link->size(); ++i) {
        if (!staysInside(spec.link->at(i)))
            errors << FieldError{QString("link[%1]").arg(i),
                                 Tr::tr("Give a path inside the code folder, such as “data”.")};
    }
}

void checkSourcePlaces(const JobSpec& spec, QList<FieldError>& errors)
{
    QStringList places;
    const auto claim = [&](const QString& path, const QString& field) {
        const QString place = QDir::cleanPath(path) + '/';
        for (const QString& other : std::as_const(places)) {
            if (place.startsWith(other) || other.startsWith(place))
                errors << FieldError{
                    field,
                    Tr::tr("The place %1 is already taken, by other data or a link.").arg(inQuotes(other.chopped(1)))};
        }
        places << place;
    };
    for (int i = 0; const QString& path : spec.links())
        claim(path, QString("link[%1]").arg(i++));
    if (!places.isEmpty() && !spec.code.as<LocalPath>())
        errors << FieldError{"link", Tr::tr("Only entries of a code folder can be linked.")};
    if (!spec.startIn.isEmpty() && spec.code.isEmpty() && spec.snapshot.isEmpty())
        errors << FieldError{"startIn", Tr::tr("This is a sub-folder of “code”, and the job has no code to copy.")};

    QSet<QString> seen;
    for (int i = 0; const DataSource& source : spec.dataSources()) {
        const QString field = QString("data[%1]").arg(i++);
        if (source.name.isEmpty())
            errors << FieldError{field, Tr::tr("A data source needs a name or a path.")};
        for (const QString& name : source.names()) {
            const QString variable = dataVariable(name);
            if (seen.contains(variable))
                errors << FieldError{field, Tr::tr("Two data sources would both be %1. Rename one.").arg(variable)};
            seen << variable;
        }
        if (isAbsolute(source.mountAt) && !spec.isInContainer())
            errors << FieldError{field + ".mountAt",
                                 Tr::tr("Only in a container can data be put at %1. Give a place in the "
                                        "job's folder, such as “data”.")
                                     .arg(inQuotes(source.mountAt))};
        else if (!source.mountAt.isEmpty())
            claim(isAbsolute(source.mountAt) ? source.mountAt : spec.startFolder(".") + '/' + source.mountAt,
                  field + ".mountAt");
    }
}

} // namespace ty
