#include "models/snapshot/SecretFiles.h"

#include "models/domain/Paths.h"
#include "models/domain/Units.h"
#include "models/snapshot/FileKinds.h"

#include <QFile>
#include <QRegularExpression>
#include <sys/stat.h>

namespace ty {
namespace {

/// A script that runs through a link looks for its modules in the wrong folder.
bool mayBeSealed(const QString& name)
{
    static const QRegularExpression hint("key|secret|token|cred|passw|auth|env",
                                         QRegularExpression::CaseInsensitiveOption);
    return isCodeName(name) ? name.contains(hint) : isModelFile(name, FolderRole::Code) < Likelihood::Probably;
}

} // namespace

bool holdsPrivateKey(const QString& file, qint64 size)
{
    const QString name = file.section('/', -1);
    const bool isCandidate = size > 100 && size < 8 * KiB && (!name.contains('.') || name.endsWith(".json"));
    QFile content(file);
    if (!isCandidate || !content.open(QIODevice::ReadOnly))
        return false;
    static const QRegularExpression key(R"((^|"private_key": ?")-----BEGIN [A-Z ]*PRIVATE KEY-----)");
    return QString::fromUtf8(content.readAll()).contains(key);
}

QStringList secretFilesAmong(const QList<ProjectFile>& files)
{
    // They travel with a job's other secrets, of which Kubernetes takes 1 MiB.
    constexpr qint64 mostBytes = 192 * KiB;
    // More than these are a data set that some program has written with a strict umask.
    constexpr qsizetype mostClosed = 20;
    QList<ProjectFile> named;
    QList<ProjectFile> closed;
    QList<ProjectFile> inClosedFolders;
    QStringList closedFolders;
    bool hasOpenFiles = false;
    for (const ProjectFile& file : files) {
        if (('/' + file.path).contains("/.git/"))
            continue;
        const QString name = file.path.section('/', -1);
        const bool isOpen = (file.mode & (S_IRGRP | S_IROTH)) != 0;
        if (S_ISDIR(file.mode)) {
            if (!isOpen && closedFolders.size() < mostClosed)
                closedFolders << file.path;
            continue;
        }
        hasOpenFiles |= isOpen;
        if (file.size > largestSecretFile)
            continue;
        const auto holdsFile = [&file](const QString& folder) { return liesIn(file.path, folder); };
        if (isSecretFile(file.path))
            named << file;
        else if (!isOpen && mayBeSealed(name))
            closed << file;
        else if (std::ranges::any_of(closedFolders, holdsFile) && mayBeSealed(name))
            inClosedFolders << file;
    }
    std::ranges::stable_sort(named, {},
                             [](const ProjectFile& file) { return std::pair(!file.path.contains(".env"), file.size); });
    if (hasOpenFiles && closed.size() <= mostClosed)
        named << closed;
    if (inClosedFolders.size() <= mostClosed)
        named << inClosedFolders;

    QStringList paths;
    qint64 bytes = 0;
    for (const ProjectFile& file : std::as_const(named)) {
        bytes += file.size + file.path.size();
        if (bytes > mostBytes)
            break;
        paths << file.path;
    }
    return paths;
}

} // namespace ty
