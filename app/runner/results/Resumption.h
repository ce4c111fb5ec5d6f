#pragma once

#include "app/runner/agent/Entry.h"

// A task whose job has `resume:` goes on from the newest complete checkpoint.
namespace ty::runner {

/// Before any task of the attempt starts, so that all go on from the same one. Only the first task chooses.
void chooseCheckpoint(const Entry& entry);
/// Gives the task the arguments for the chosen checkpoint.
void takeChosenCheckpoint(const Entry& entry);

/// Notices a task that was to resume, and saves over the checkpoints without having read one. A lease holds up its
/// writing to a file, and a hard link keeps a file that it replaces or removes.
class ResumeGuard {
public:
    explicit ResumeGuard(const Entry& entry);
    ResumeGuard(const ResumeGuard&) = delete;
    ~ResumeGuard();

    int fd() const { return m_notices.fd(); }
    /// Says once that the task has started over. It must then be killed. A lease's signal is SIGUSR1.
    bool catchesStartOver(const std::vector<fs::path>& newCheckpoints);

private:
    struct Guarded {
        std::string path;
        std::string link;
        sys::File leased;
        bool isChosen = false; ///< Of the checkpoint to resume from.
    };

    void guard(const std::string& path, bool isChosen);
    bool isOfSameSeries(const fs::path& file) const;
    void release();

    const Entry& m_entry;
    std::string m_checkpoint;
    sys::File m_notices;
    std::vector<Guarded> m_files;
    bool m_hasCaught = false;
};

} // namespace ty::runner
