#pragma once

#include "app/server/host/Account.h"

#include <QDeadlineTimer>

#include <mutex>

namespace ty::server {

/// A member's Unix account on a team server. Runners start through the root helper, and a few of them stay as its
/// deputies. The member can kill, stop or imitate those, so nothing that they say is trusted, or waited for long.
class MemberAccount : public Account {
public:
    /// With no name, or no such account, everything fails.
    MemberAccount(const QString& name, const DataFolder& data, const QString& helperProgram);

    std::optional<QString> fault() const override;
    bool isResting() const override;
    bool isMembers() const override { return true; }

protected:
    run::Reply ask(const run::Request& request) const override;

private:
    struct Deputy {
        pid_t pid = 0;
        sys::File socket;
        sys::File complaints;
    };

    Deputy take(bool mustBeNew) const;
    void dismiss(Deputy deputy) const;

    mutable std::mutex m_mutex;
    mutable std::vector<Deputy> m_idle;
    mutable std::vector<pid_t> m_unreaped;
    mutable QString m_problem;
    mutable QDeadlineTimer m_rest{0}; ///< After a deputy has been too slow, nothing is tried until this ends.
};

} // namespace ty::server
