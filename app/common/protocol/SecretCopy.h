#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ty::run {

/// Files such as `.env`, by their paths in the job's copy.
using SecretFileContents = std::map<std::string, std::vector<char>>;

/// A regular file that a job has written.
struct WrittenFile {
    std::filesystem::path path;
    std::int64_t size = 0;
    bool isReadableByAll = false;
    std::function<std::string()> read; ///< Called only if its size or its name raises a doubt.
};

/// Recognises what `cp .env run1/` and `sed -i.bak` leave, and copies of private keys. Such a copy is no result.
bool isSecretCopy(const WrittenFile& file, const SecretFileContents& secrets);
/// The same for a file on this computer.
bool isSecretCopy(const std::filesystem::path& file, const SecretFileContents& secrets);

} // namespace ty::run
