#pragma once

#include "models/core/Units.h"

#include <QMap>
#include <QStringList>

namespace ty {

enum class DataKind { Path, Http, Git, S3, Gcs, Pvc, Nfs };
constexpr auto enumKeys(DataKind)
{
    return std::array{"path", "http", "git", "s3", "gcs", "pvc", "nfs"};
}

/// Paths, by the name of the cluster that they are on.
using Locations = QMap<QString, QString>;

struct DataSource {
    QString name;
    QString path;
    DataKind kind = DataKind::Path;
    QString url;                ///< Of every kind but a path.
    QString checksum;           ///< "sha256:" and lower-case digits.
    std::optional<bool> unpack; ///< Unset goes by the ending of the file's name.
    qint64 unpackLimit = 0;     ///< 0 goes by the size of the archive.
    QString ref;
    QString endpoint;
    QString region;
    QString credential;
    QString format;
    QString mountAt;
    QString input; ///< Which of a template's inputs it is.
    Locations locations;
    std::optional<bool> copy; ///< Of a path: the job gets a copy of its own, which it may change.

    /// Whether this is only the name of a library item.
    bool isReference() const { return location().isEmpty(); }
    bool isRemote() const { return kind != DataKind::Path; }
    /// Whether Kubernetes mounts it.
    bool isVolume() const { return kind == DataKind::Pvc || kind == DataKind::Nfs; }
    /// Where a pod has a volume: `pvc://data/pets` is at `/mnt/pvc/data/pets`.
    QString volumePath() const;
    /// Whether it is a path on the server, which a pod of this cluster gets a copy of.
    bool isCarriedTo(const QString& cluster) const;
    bool isWritable() const { return kind != DataKind::Http && kind != DataKind::Git; }
    bool answersTo(const QString& wanted) const { return name == wanted || (!input.isEmpty() && input == wanted); }
    const QString& location() const { return isRemote() ? url : path; }
    /// Takes a path or a URL, and the kind that its form shows.
    void setLocation(const QString& text);
    /// The same folder or bucket, from `folder` on.
    DataSource below(const QString& folder) const;
    /// Its own, and its input's.
    QStringList names() const;
    QString variable() const;

    bool operator==(const DataSource&) const = default;
};

/// A part of what a job writes, and where to copy it.
struct Output {
    QString name;
    QString description;
    QString from;
    std::optional<DataSource> to; ///< Unset for one that a template declares and the job does not export.
    std::optional<Duration> every;
    QString at; ///< Its folder below `to`, in place of one for the job. `{id}` is the job's id.

    /// `output`, `checkpoints`, `logs`, or a path in the working folder or below `{output}` or `{checkpoints}`.
    QString source() const;

    bool operator==(const Output&) const = default;
};

/// `data://SOURCE/FOLDER` is a folder in one of the library's data sources.
inline constexpr QLatin1String dataScheme("data://");
inline constexpr Duration defaultExportPeriod = std::chrono::minutes(1);

/// "TRAINYARD_DATA_FASHION_MNIST"
QString dataVariable(const QString& name);
/// Whether it has a scheme, or the form `git@host:path`.
bool isUrl(const QString& text);
/// Takes `sha256:DIGITS`, or bare digits whose number shows the algorithm.
Result<QString> parseChecksum(const QString& text);
/// One spelling for each usual format: `Image folder` and `imagefolder` are `image-folder`.
QString normalFormat(const QString& text);
/// "image folders, CSV, JSON"
QString formatsText(const QStringList& formats);
QString label(DataKind kind);

} // namespace ty
