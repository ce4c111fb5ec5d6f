#include "models/snapshot/SecretFiles.h"

#include "models/domain/Paths.h"
#include "models/domain/Units.h"
#include "models/snapshot/FileKinds.h"

#include <sys/stat.h>

namespace ty {

QStringList secretFilesAmong(const QList<ProjectFile>& files)
{
    // They travel with a job's other secrets, of which Kubernetes takes 1 MiB.
    constexpr qint64 mostBytes = 192 * KiB;
    // More than these are a data set that some program has written with a strict umask.
    constexpr qsizetype mostClosed = 20;
    QList<ProjectFile> named;
    QList<ProjectFile> closed;
    bool hasOpenFiles = false;
    for (const ProjectFile& file : files) {
        if (('/' + file.path).contains("/.git/"))
            continue;
        const QString name = file.path.section('/', -1);
        const bool isOpen = (file.mode & (S_IRGRP | S_IROTH)) != 0;
        hasOpenFiles |= isOpen;
        if (file.size > largestSecretFile)
            continue;
        if (isSecretFile(file.path))
            named << file;
        else if (!isOpen && !isCodeName(name) && isModelFile(name, FolderRole::Code) < Likelihood::Probably)
            closed << file;
    }
    std::ranges::stable_sort(named, {},
                             [](const ProjectFile& file) { return std::pair(!file.path.contains(".env"), file.size); });
    if (hasOpenFiles && closed.size() <= mostClosed)
        named << closed;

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
