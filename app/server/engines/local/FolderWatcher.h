#pragma once

#include "app/common/system/File.h"

#include <QHash>
#include <QSocketNotifier>

#include <functional>

namespace ty::server {

/// Tells which files of a folder were written. QFileSystemWatcher would need a watch for each file, and could not be
/// held back while a job floods its log.
class FolderWatcher : public QObject {
public:
    /// An empty name means that any file may have changed.
    using Listener = std::function<void(const QString& file)>;

    FolderWatcher();
    /// Lasts as long as `owner`. Returns false if the system has no watches left.
    bool watch(const std::string& folder, QObject* owner, Listener listener);

private:
    void readChanges();

    sys::File m_inotify;
    QSocketNotifier m_notifier;
    QHash<int, Listener> m_listeners;
};

} // namespace ty::server
