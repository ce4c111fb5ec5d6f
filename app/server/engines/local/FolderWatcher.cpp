#include "app/server/engines/local/FolderWatcher.h"

#include <QTimer>

#include <cstring>
#include <set>
#include <sys/inotify.h>

namespace ty::server {

FolderWatcher::FolderWatcher()
    : m_inotify(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), m_notifier(m_inotify.fd(), QSocketNotifier::Read)
{
    connect(&m_notifier, &QSocketNotifier::activated, this, &FolderWatcher::readChanges);
}

bool FolderWatcher::watch(const std::string& folder, QObject* owner, Listener listener)
{
    const int id = ::inotify_add_watch(m_inotify.fd(), folder.c_str(),
                                       IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVED_TO | IN_ONLYDIR);
    if (id < 0)
        return false;
    m_listeners[id] = std::move(listener);
    connect(owner, &QObject::destroyed, this, [this, id] {
        ::inotify_rm_watch(m_inotify.fd(), id);
        m_listeners.remove(id);
    });
    return true;
}

void FolderWatcher::readChanges()
{
    std::string bytes;
    for (int reads = 0; reads < 16 && sys::readSome(m_inotify.fd(), bytes) > 0;)
        ++reads;
    std::set<std::pair<int, QString>> changes;
    inotify_event event = {};
    for (size_t at = 0; at + sizeof event <= bytes.size(); at += sizeof event + event.len) {
        std::memcpy(&event, bytes.data() + at, sizeof event);
        if (event.len > 0)
            changes.emplace(event.wd, QString::fromUtf8(bytes.data() + at + sizeof event));
        if ((event.mask & IN_Q_OVERFLOW) != 0) {
            for (auto entry = m_listeners.cbegin(); entry != m_listeners.cend(); ++entry)
                changes.emplace(entry.key(), QString());
        }
    }
    for (const auto& [id, file] : changes) {
        if (const Listener listener = m_listeners.value(id))
            listener(file);
    }
    // The first change is passed on at once. Those that follow gather for a moment.
    m_notifier.setEnabled(false);
    QTimer::singleShot(std::chrono::milliseconds(25), this, [this] { m_notifier.setEnabled(true); });
}

} // namespace ty::server
