#include "app/runner/results/Resumption.h"

#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace ty::runner {
namespace {

std::string homeOf(const Entry& entry)
{
    return fs::path(entry.folder.attempts()).parent_path();
}

std::string chosenFor(const Entry& entry)
{
    return entry.launch.resume.empty() ? std::string()
                                       : sys::readSmallFile(entry.folder.chosenCheckpoint()).value_or("");
}

} // namespace

void chooseCheckpoint(const Entry& entry)
{
    if (entry.launch.resume.empty() || !(entry.launch.leads || entry.launch.isApart))
        return;
    const std::optional<run::FoundCheckpoint> checkpoint =
        run::findCheckpoints(homeOf(entry), run::Inspection::Contents).toResumeFrom();
    if (!checkpoint) {
        if (entry.launch.attempt > 1 && entry.launch.leads)
            entry.note(run::EventType::Notice, "There is no complete checkpoint to resume from, so it starts anew.");
        return;
    }
    if (!sys::writeAtomically(entry.folder.chosenCheckpoint(), checkpoint->path))
        sys::throwLastError("The checkpoint to resume from could not be noted");
    if (entry.launch.leads)
        entry.note(run::EventType::Notice,
                   "Resumes from " + sys::inQuotes(fs::path(checkpoint->path).filename()) + '.');
}

void takeChosenCheckpoint(const Entry& entry)
{
    fs::path checkpoint = chosenFor(entry);
    if (checkpoint.empty())
        return;
    if (checkpoint.extension() == ".index") // TensorFlow takes what the files' names share.
        checkpoint.replace_extension();
    std::string arguments;
    for (const std::string& argument : entry.launch.resume)
        arguments += sys::replaced(argument, run::checkpointPlaceholder, checkpoint) + '\0';
    if (!sys::writeAtomically(entry.folder.resumeArguments(), arguments))
        sys::throwLastError("The arguments for resuming could not be noted");
}

ResumeGuard::ResumeGuard(const Entry& entry) : m_entry(entry), m_checkpoint(entry.launch.leads ? chosenFor(entry) : "")
{
    constexpr size_t mostOfOne = 64;
    constexpr size_t mostFiles = 256;
    if (m_checkpoint.empty())
        return;
    // The script may well choose another checkpoint by itself, so reading any of them counts.
    std::vector<run::FoundCheckpoint> checkpoints = run::findCheckpoints(homeOf(entry), run::Inspection::Names).all;
    std::ranges::stable_partition(checkpoints, [this](const auto& one) { return one.path == m_checkpoint; });
    // Of one with very many files, this node may read none that are watched.
    if (checkpoints.empty() || checkpoints.front().path != m_checkpoint || checkpoints.front().files.size() > mostOfOne)
        return;
    m_notices = sys::File(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    std::error_code error;
    fs::create_directory(entry.folder.guardedFiles(), error);
    size_t watched = 0;
    for (const run::FoundCheckpoint& checkpoint : checkpoints) {
        watched += checkpoint.files.size();
        if (!m_notices || watched > mostFiles)
            break;
        for (const std::string& file : checkpoint.files)
            guard(file, checkpoint.path == m_checkpoint);
    }
}

/// The file, or a folder near it, is named as the chosen checkpoint is, apart from the numbers.
bool ResumeGuard::isOfSameSeries(const fs::path& file) const
{
    const auto withoutNumbers = [](const fs::path& path) {
        std::string name = path.filename();
        std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
        return name;
    };
    const std::array near{file, file.parent_path(), file.parent_path().parent_path()};
    return std::ranges::count(near, withoutNumbers(m_checkpoint), withoutNumbers) > 0;
}

void ResumeGuard::guard(const std::string& path, bool isChosen)
{
    // Others, such as `init.pt`, a script may save again before it resumes.
    if (isChosen || isOfSameSeries(path) || path.find("best", path.rfind('/')) != std::string::npos) {
        Guarded file{path, m_entry.folder.guardedFiles() + '/' + std::to_string(m_files.size()),
                     sys::File::openRegular(path), isChosen};
        if (::link(path.c_str(), file.link.c_str()) != 0)
            file.link.clear();
        if (::fcntl(file.leased.fd(), F_SETSIG, SIGUSR1) != 0 || ::fcntl(file.leased.fd(), F_SETLEASE, F_RDLCK) != 0)
            file.leased = {};
        m_files.push_back(std::move(file));
    }
    // A script may look at the state or the settings without loading them.
    if (!path.ends_with(".json") || path == m_checkpoint)
        ::inotify_add_watch(fd(), path.c_str(), IN_ATTRIB | (m_files.back().path == path ? IN_OPEN : IN_ACCESS));
}

bool ResumeGuard::catchesStartOver(const std::vector<fs::path>& newCheckpoints)
{
    if (!m_notices)
        return false;
    std::string bytes;
    sys::readSome(fd(), bytes);
    inotify_event notice = {};
    for (size_t at = 0; at + sizeof notice <= bytes.size(); at += sizeof notice + notice.len) {
        std::memcpy(&notice, &bytes[at], sizeof notice);
        if ((notice.mask & (IN_OPEN | IN_ACCESS | IN_Q_OVERFLOW)) != 0) {
            release();
            return false;
        }
    }
    bool writes = std::ranges::any_of(newCheckpoints, [this](const fs::path& file) { return isOfSameSeries(file); });
    for (const Guarded& file : m_files) {
        std::error_code hasNoLink;
        writes |= file.leased && ::fcntl(file.leased.fd(), F_GETLEASE) != F_RDLCK;
        writes |= file.isChosen && fs::hard_link_count(file.link, hasNoLink) == 1;
    }
    if (!writes)
        return false;
    m_notices = {};
    m_hasCaught = true;
    m_entry.note(
        run::EventType::StartFailed,
        "It was to resume from " + sys::inQuotes(fs::path(m_checkpoint).filename())
            + ", but began to save without having read it. It was ended, and the checkpoints are kept. Check that "
              "the script takes the arguments in “resume”.");
    return true;
}

void ResumeGuard::release()
{
    for (const Guarded& file : m_files)
        ::fcntl(file.leased.fd(), F_SETLEASE, F_UNLCK); // A helper process may share the descriptor.
    if (!m_files.empty())
        sys::removeTree(m_entry.folder.guardedFiles());
    m_files.clear();
    m_notices = {};
}

ResumeGuard::~ResumeGuard()
{
    for (const Guarded& file : m_files) {
        if (!m_hasCaught || file.link.empty())
            continue;
        std::error_code error;
        fs::create_directories(fs::path(file.path).parent_path(), error);
        fs::rename(file.link, file.path, error);
    }
    release();
}

} // namespace ty::runner
