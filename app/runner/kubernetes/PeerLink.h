#pragma once

#include "app/common/protocol/Pod.h"
#include "app/common/protocol/RunFolder.h"

#include <set>

namespace ty::runner {

/// The run folder of the attempt that a member of the gang is at, as far as this pod knows.
run::RunFolder presentFolderOf(const run::PodPlan& plan, const std::string& task);

/// Runners coordinate through each other's folders, which pods need not share. So each pod's sidecar holds a connection
/// to the first task's, and the few files that matter are copied along those. None of them ever changes.
class PeerLink {
public:
    explicit PeerLink(const run::PodPlan& plan);

    /// Does what there is to do, and never waits for long.
    void proceed();
    /// Whether every pod is there, and every name resolves.
    bool isComplete() const { return m_isComplete; }
    /// Whether nobody waits for anything from this pod.
    bool isSettled() const;

private:
    struct Peer {
        sys::File socket;
        std::string task; ///< Empty until it has shown the key.
        std::string received;
        std::string unsent;
        bool isGone = false;
    };

    bool leads() const { return m_plan.launch.leads; }
    void meet();
    void exchange(Peer& peer);
    void take(Peer& from, const std::string& name, const std::string& bytes);
    void noteLoss(const Peer& peer);
    void publishFiles();
    void forwardMail();
    void send(const std::string& name, const std::string& bytes, const std::string& onlyTo = {});

    const run::PodPlan& m_plan;
    std::string m_attempts; ///< The folder of all attempts.
    std::string m_key;
    sys::File m_listener;
    std::vector<Peer> m_peers;
    std::set<std::string> m_published;
    int m_oldestOpenAttempt;
    size_t m_resolved = 0;
    bool m_isComplete = false;
};

} // namespace ty::runner
