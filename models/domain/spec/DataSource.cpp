#include "models/domain/spec/DataSource.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty {

void DataSource::setLocation(const QString& text)
{
    static const QRegularExpression git(R"(^(git@|ssh:|git:|file:)|\.git/?$)");
    const QString lower = text.trimmed().toLower();
    if (!isUrl(lower))
        kind = DataKind::Path;
    else if (lower.startsWith("s3://") || lower.startsWith("gs://"))
        kind = lower.startsWith('s') ? DataKind::S3 : DataKind::Gcs;
    else if (lower.startsWith("pvc://") || lower.startsWith("nfs://"))
        kind = lower.startsWith('p') ? DataKind::Pvc : DataKind::Nfs;
    else
        kind = lower.contains(git) ? DataKind::Git : DataKind::Http;
    path = isRemote() ? QString() : text;
    url = isRemote() ? text.trimmed() : QString();
}

QString DataSource::volumePath() const
{
    return "/mnt/" + keyOf(kind) + '/' + url.section("://", 1).split('/', Qt::SkipEmptyParts).join('/');
}

bool DataSource::isCarriedTo(const QString& cluster) const
{
    return !isRemote() && !cluster.isEmpty() && !locations.keys().contains(cluster, Qt::CaseInsensitive);
}

DataSource DataSource::below(const QString& folder) const
{
    const QString clean = folder.split('/', Qt::SkipEmptyParts).join('/');
    const auto extend = [&clean](QString& place) {
        if (!clean.isEmpty())
            place += place.endsWith('/') ? clean : '/' + clean;
    };
    DataSource part = *this;
    extend(isRemote() ? part.url : part.path);
    std::ranges::for_each(part.locations, extend);
    return part;
}

QStringList DataSource::names() const
{
    QStringList all{name};
    if (!input.isEmpty() && dataVariable(input) != variable())
        all << input;
    all.removeAll(QString());
    return all;
}

QString DataSource::variable() const
{
    return dataVariable(name);
}

QString dataVariable(const QString& name)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression other("[^A-Z0-9]");
    return "TRAINYARD_DATA_"
           + name.normalized(QString::NormalizationForm_D).remove(accents).toUpper().replace(other, "_");
}

QString Output::source() const
{
    const QString wanted = from.isEmpty() ? name : from;
    for (const char* part : {"output", "checkpoints", "logs"}) {
        if (wanted.toLower() == part || wanted == '{' + QString(part) + '}')
            return part;
    }
    return from.isEmpty() ? "output" : from;
}

bool isUrl(const QString& text)
{
    static const QRegularExpression form(R"(^\s*([A-Za-z][\w+.-]*://|git@[\w.-]+:))");
    return text.contains(form);
}

Result<QString> parseChecksum(const QString& text)
{
    // What follows the digits is a file's name, when a line of sha256sum's output is pasted.
    static const QRegularExpression form(R"(^(?:(md5|sha-?(?:1|256|512))\s*[:=]\s*)?([0-9a-f]+)(?:\s|$))");
    const QRegularExpressionMatch match = form.match(text.trimmed().toLower());
    const QHash<qsizetype, QString> byLength{{32, "md5"}, {40, "sha1"}, {64, "sha256"}, {128, "sha512"}};
    const QString algorithm = byLength.value(match.capturedLength(2));
    if (algorithm.isEmpty() || (match.capturedLength(1) > 0 && match.captured(1).remove('-') != algorithm))
        return Error{ErrorCode::Invalid,
                     Tr::tr("%1 is not a checksum. Give sha256: and its 64 digits, or md5, sha1 or sha512 with theirs.")
                         .arg(inQuotes(text))};
    return algorithm + ':' + match.captured(2);
}

QString normalFormat(const QString& text)
{
    static const QRegularExpression separators("[ _-]");
    static const QHash<QString, QString> spellings{
        {"imagefolder", "image-folder"}, {"imagefolders", "image-folder"}, {"h5", "hdf5"}, {"jsonl", "json"}};
    const QString lower = text.trimmed().toLower();
    return spellings.value(QString(lower).remove(separators), lower);
}

QString formatsText(const QStringList& formats)
{
    const QHash<QString, QString> usual{{"image-folder", Tr::tr("image folders")},
                                        {"csv", "CSV"},
                                        {"json", "JSON"},
                                        {"parquet", "Parquet"},
                                        {"hdf5", "HDF5"},
                                        {"lmdb", "LMDB"},
                                        {"alpaca", "Alpaca"}};
    return textsOf(formats, [&usual](const QString& format) { return usual.value(format, format); }).join(", ");
}

QString label(DataKind kind)
{
    return std::array{Tr::tr("Folder"),
                      Tr::tr("Download"),
                      QString("git"),
                      QString("S3"),
                      Tr::tr("Google Cloud Storage"),
                      Tr::tr("Kubernetes volume claim"),
                      Tr::tr("NFS, on Kubernetes")}
        .at(static_cast<size_t>(kind));
}

} // namespace ty
