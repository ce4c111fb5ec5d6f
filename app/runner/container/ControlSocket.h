#pragma once

#include "app/common/protocol/RunFolder.h"

#include <array>

namespace ty::runner {

/// A socket in the run folder, between the runner and the first process of its container. The log's pipe and the
/// secrets go down it as descriptors, so neither passes through the runtime. When it closes, the container ends.
class ControlSocket {
public:
    struct Message {
        enum Kind : int {
            Signal,    ///< Down: send `value` to every process.
            Exited,    ///< Up: the task's work has ended with the wait status `value`.
            ToldToEnd, ///< Up: someone has stopped the container from outside.
            Terminate, ///< Down: give each process its SIGTERM.
            Ending,    ///< Down: the task is to end, and its processes have had their SIGTERM from elsewhere.
        };
        Kind kind = Signal;
        int value = 0;
    };
    using Descriptors = std::array<sys::File, 2>;

    /// Gives the socket to accept from.
    static sys::File listen(const run::RunFolder& folder);
    static ControlSocket accept(const sys::File& listener, const Descriptors& descriptors);
    static ControlSocket connect(const run::RunFolder& folder, Descriptors& descriptors);

    int fd() const { return m_socket.fd(); }
    /// The other end's process, as this one's pid namespace numbers it.
    pid_t peer() const;
    void send(Message message) const;
    /// Does not wait. fd() is -1 once the other end has gone.
    std::optional<Message> receive();

private:
    sys::File m_socket;
};

} // namespace ty::runner
