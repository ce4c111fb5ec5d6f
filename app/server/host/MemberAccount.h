#pragma once

#include "app/server/host/Account.h"
#include "app/server/host/AccountAgentPool.h"

#include <QDeadlineTimer>

#include <mutex>

namespace ty::server {

/// A member's Unix account on a team server. Runners start through the root helper, and a few of them stay as its
/// account agents. The member can kill, stop or imitate those, so nothing that they say is trusted, or waited for long.
class MemberAccount : public Account {
public:
    /// With no name, or no such account, everything fails.
    MemberAccount(const QString& name, const DataFolder& data, const QString& helperProgram);

    std::optional<QString> error() const override;
    bool isResting() const override;
    bool isMembers() const override { return true; }

    run::Reply ask(const run::Request& request) const override;

private:
    mutable AccountAgentPool m_agents;
    mutable std::mutex m_mutex;
    mutable QDeadlineTimer m_rest{0}; ///< After an account agent has been too slow, nothing is tried until this ends.
};

} // namespace ty::server
