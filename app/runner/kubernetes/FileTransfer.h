#pragma once

#include <filesystem>
#include <vector>

// Carries a file or a folder over a stream, with no tool at either end. Each function throws the cause when it fails.
namespace ty::runner {

/// To standard output. A link at `path` itself is followed, and those below it stay links.
void sendFiles(const std::filesystem::path& path);
/// The same for a program with its libraries, so that it runs in any image.
void sendTool(const std::string& program);
/// From standard input. `target` appears only once it is whole.
int receiveFiles(const std::filesystem::path& target);
/// Replaces this process by the program that sendTool() has brought into `folder`.
[[noreturn]] void becomeLentTool(const std::filesystem::path& folder, const std::vector<std::string>& arguments);

} // namespace ty::runner
