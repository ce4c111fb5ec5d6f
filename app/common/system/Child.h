#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace ty::sys {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Starts a program with these descriptors as its standard streams. It gets SIGTERM when this process ends.
/// `prepare` runs in the child.
pid_t spawn(const std::vector<std::string>& command, std::array<int, 3> streams,
            const std::function<void()>& prepare = {});

void setVariable(const std::string& name, const std::string& value);
void setVariables(const Variables& variables);
/// Gives this process these variables and no others.
void replaceVariables(const Variables& variables);
Variables ownVariables();
/// Empty if it is not set.
std::string variable(const char* name);

/// The exit code as a shell reports it: 128 plus the number of a fatal signal.
int exitCodeOf(int waitStatus);

using Listener = std::function<void(size_t stream, const std::string& bytes)>;

/// Hands what arrives on the two descriptors to `hear` until the child has ended, and gives its exit code. That does
/// not wait for the pipes to close, since something that the child has started may keep them. After `limitMs`, if that
/// is not 0, the child is killed and the code is -1. `tick` is called at least five times a second.
int listenTo(pid_t child, std::array<int, 2> pipes, const Listener& hear, std::int64_t limitMs = 0,
             const std::function<void()>& tick = {});

} // namespace ty::sys
