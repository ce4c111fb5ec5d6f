#include "app/server/jobs/files/SealedFiles.h"

#include "app/common/system/File.h"
#include "models/core/Text.h"

#include <QCborArray>
#include <QCborMap>

namespace ty::server {

SealedFiles SealedFiles::of(const QString& snapshot, const Vault& vault)
{
    const std::string sealed = sys::readSmallFile(snapshot.toStdString() + '/' + sealedFilesName).value_or("");
    const QCborArray parts =
        QCborValue::fromCbor(vault.unseal(QByteArray::fromStdString(sealed)).value_or(QByteArray())).toArray();
    SealedFiles files{parts.at(0).toString()};
    for (const auto& [path, bytes] : parts.at(1).toMap())
        files.contents.insert(path.toString(), bytes.toByteArray());
    return files;
}

run::SecretFileContents SealedFiles::asBytes() const
{
    run::SecretFileContents files;
    for (const auto& [path, bytes] : contents.asKeyValueRange())
        files[path.toStdString()].assign(bytes.begin(), bytes.end());
    return files;
}

SecretFiles secretFilesIn(const run::Manifest& manifest)
{
    QList<ProjectFile> all;
    for (const run::SnapshotEntry& entry : manifest) {
        if (entry.kind == run::SnapshotEntry::Kind::File)
            all << ProjectFile{fromUtf8(entry.path), entry.mode, entry.size};
        else if (entry.kind == run::SnapshotEntry::Kind::Folder)
            all << ProjectFile{fromUtf8(entry.path), S_IFDIR | entry.mode};
    }
    return SecretFiles::among(all);
}

SealedFiles sealSecretFiles(const QString& snapshot, run::Manifest& manifest, const QString& owner, const Vault& vault)
{
    const fs::path folder = snapshot.toStdString();
    SealedFiles files{owner};
    QCborMap contents;
    for (const QString& path : secretFilesIn(manifest).sealed) {
        if (const std::optional<std::string> bytes = sys::readSmallFile(folder / path.toStdString())) {
            files.contents.insert(path, QByteArray::fromStdString(*bytes));
            contents.insert(path, files.contents[path]);
        }
    }
    if (contents.isEmpty())
        return files;
    const QByteArray sealed = vault.seal(QCborValue(QCborArray{owner, contents}).toCbor());
    if (!sys::writeAtomically(folder / sealedFilesName, sealed.toStdString()))
        throw fs::filesystem_error({}, folder / sealedFilesName, std::error_code(errno, std::generic_category()));

    for (run::SnapshotEntry& entry : manifest) {
        if (!files.contents.contains(fromUtf8(entry.path)))
            continue;
        fs::remove(folder / entry.path);
        if (entry.hasObject())
            run::removeIfUnused(folder.parent_path() / run::objectsName / entry.objectName());
        entry = run::SnapshotEntry::forSecretFile(entry.path);
        fs::create_symlink(entry.content, folder / entry.path);
    }
    return files;
}

} // namespace ty::server
