#pragma once

#include <QString>

#include <optional>

namespace ty {

/// Where a personal server keeps everything, and where its clients find it.
struct DataFolder {
    QString path;

    /// `$TRAINYARD_HOME`, else `trainyard` in the user's data folder.
    static DataFolder standard();

    QString addressFile() const { return path + "/server.json"; }
    QString lockFile() const { return path + "/server.lock"; }
    /// Names the computer whose server or jobs use the folder.
    QString hostFile() const { return path + "/server.host"; }
    /// Only a backup has this, and a data folder while one is being restored into it.
    QString backupManifest() const { return path + "/backup.json"; }
    QString logFile() const { return path + "/server.log"; }
    QString database() const { return path + "/trainyard.db"; }
    QString jobs() const { return path + "/jobs"; }
    QString snapshots() const { return path + "/snapshots"; }
    /// Downloaded data, which jobs share.
    QString cache() const { return path + "/cache"; }
    /// Copies of checkpoints from other accounts and clusters, which jobs start from.
    QString checkpoints() const { return path + "/checkpoints"; }
    /// Code on its way from another computer. Unlike the scratch folder, it outlasts the server.
    QString uploads() const { return path + "/uploads"; }
    /// Only a team server has this. Each account's cache, uploads and scratch folder are in a folder of its name.
    QString members() const { return path + "/members"; }
    QString keyFile() const { return path + "/secret.key"; }
    /// Uploads in progress and folders being deleted. Emptied when the server starts.
    QString scratch() const { return path + "/scratch"; }
    QString newScratchPath() const;

    /// What hostFile() says for this computer.
    static QByteArray thisHost();
    /// A home folder on NFS is seen from many computers, and only one of them can run its server.
    std::optional<QString> whyUsedElsewhere() const;
};

} // namespace ty
