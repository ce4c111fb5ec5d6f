#include "models/snapshot/SecretFiles.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/core/Units.h"
#include "models/snapshot/CodeFolder.h"
#include "models/snapshot/FileKinds.h"

#include <QFile>
#include <QRegularExpression>
#include <QSet>

#include <sys/stat.h>

namespace ty {
namespace {

/// Kubernetes takes 1 MiB for all of a job's secrets.
constexpr qint64 mostSealedBytes = 192 * KiB;

bool isOpen(const ProjectFile& file)
{
    return (file.mode & (S_IRGRP | S_IROTH)) != 0;
}

QString nameOf(const ProjectFile& file)
{
    return file.path.section('/', -1);
}

/// A script that is read with `source`, such as `setup.sh`, is a usual place for tokens.
bool isLikelySecret(const ProjectFile& file)
{
    static const QRegularExpression hint("key|secret|token(?!i)|cred|passw|auth|env|settings",
                                         QRegularExpression::CaseInsensitiveOption);
    const bool isSourced = file.path.endsWith(".sh") && (file.mode & S_IXUSR) == 0;
    return isSourced || nameOf(file).contains(hint);
}

/// In a project that was made under `umask 077`, the mode of a file says nothing about it.
bool isMostlyOpen(const QList<ProjectFile>& files)
{
    qsizetype openCode = 0;
    qsizetype closedCode = 0;
    for (const ProjectFile& file : files) {
        if (isCodeName(nameOf(file)) && (isOpen(file) || !isLikelySecret(file)))
            ++(isOpen(file) ? openCode : closedCode);
    }
    return openCode >= closedCode && std::ranges::any_of(files, isOpen);
}

/// Programs write results and models with a strict mode too, and a script that runs through a link looks for its
/// modules in the wrong folder. So for these the name has to agree.
bool isClosedOnPurpose(const ProjectFile& file)
{
    FolderRole role = FolderRole::Code;
    for (const QString& folder : file.path.section('/', 0, -2).split('/'))
        role = roleOfFolder(folder, role);
    const QString name = nameOf(file);
    if (isModelFile(name, FolderRole::Code) >= Likelihood::Probably)
        return false;
    if (isCodeName(name) || role == FolderRole::Results || role == FolderRole::Logs)
        return isLikelySecret(file);
    return true;
}

} // namespace

bool holdsPrivateKey(const QString& file, qint64 size)
{
    static const QRegularExpression keyName(R"(^[^.]+\z|\.(json|pem|key|ppk|p8|asc|priv)\z)");
    static const QRegularExpression key(R"((^|"private_key": ?")-----BEGIN [A-Z ]*PRIVATE KEY|\APuTTY-User-Key-File)",
                                        QRegularExpression::MultilineOption);
    const bool isCandidate = size > 100 && size < 16 * KiB && file.section('/', -1).contains(keyName);
    QFile content(file);
    return isCandidate && content.open(QIODevice::ReadOnly) && QString::fromUtf8(content.readAll()).contains(key);
}

SecretFiles SecretFiles::among(const QList<ProjectFile>& entries)
{
    QList<ProjectFile> files;
    QSet<QString> closedFolders;
    for (const ProjectFile& entry : entries) {
        if (('/' + entry.path).contains("/.git/"))
            continue;
        if (!S_ISDIR(entry.mode))
            files << entry;
        else if (!isOpen(entry) || closedFolders.contains(entry.path.section('/', 0, -2)))
            closedFolders << entry.path;
    }
    const bool modesCount = isMostlyOpen(files);
    QList<ProjectFile> secret;
    for (const ProjectFile& file : std::as_const(files)) {
        const bool isClosed = !isOpen(file) || closedFolders.contains(file.path.section('/', 0, -2));
        if ((file.size <= largestSecretFile && isSecretFile(file.path))
            || (modesCount && isClosed && isClosedOnPurpose(file)))
            secret << file;
    }
    // What a job is most likely to need comes first.
    std::ranges::stable_sort(secret, {}, [](const ProjectFile& file) {
        return std::tuple(!file.path.contains(".env"), !isSecretFile(file.path), !isSourceName(file.path), file.size);
    });

    SecretFiles result;
    qint64 room = mostSealedBytes;
    for (const ProjectFile& file : std::as_const(secret)) {
        const qint64 bytes = file.size + file.path.size();
        if (file.size > largestSecretFile || bytes > room) {
            result.excess << file.path;
            continue;
        }
        room -= bytes;
        result.sealed << file.path;
    }
    return result;
}

Result<> SecretFiles::checkFit() const
{
    if (excess.isEmpty())
        return {};
    return codeError(
        Tr::tr("These files are closed to others or named like secrets, and are too large to be sent "
               "encrypted: %1. Such a file may have %2, and all together %3. Open what is no secret with "
               "“chmod -R g+rX”, link it (“link” or --link), or name it in a file %4.")
            .arg(someOf(excess), formatSize(largestSecretFile), formatSize(mostSealedBytes), ignoreFileName),
        ErrorCode::TooLarge);
}

} // namespace ty
