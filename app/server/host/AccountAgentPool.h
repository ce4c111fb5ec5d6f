#pragma once

#include "app/common/protocol/AccountAgent.h"

#include <QStringList>

#include <mutex>

namespace ty::server {

/// Runners that stay to answer requests, one each at a time. Any thread may call it.
class AccountAgentPool {
public:
    /// An account agent reads requests from a socket on its standard input, and answers on that or on its standard
    /// output.
    enum class Answers { OnInput, OnOutput };

    AccountAgentPool(QStringList command, Answers answers) : m_command(std::move(command)), m_answers(answers) {}
    AccountAgentPool(const AccountAgentPool&) = delete;
    ~AccountAgentPool();

    /// One try. `afresh` dismisses the idle ones first: what has befallen one has likely befallen the others.
    std::optional<run::Reply> ask(const run::Request& request, std::chrono::seconds timeout, bool afresh);
    /// What the last one that failed has printed.
    QString complaint() const;

private:
    struct AccountAgent {
        pid_t pid = 0;
        sys::File socket;
        sys::File complaints;
    };

    AccountAgent take();
    void dismissIdle();
    static void dismiss(AccountAgent agent);

    QStringList m_command;
    Answers m_answers;
    mutable std::mutex m_mutex;
    std::vector<AccountAgent> m_idle;
    QString m_complaint;
};

} // namespace ty::server
