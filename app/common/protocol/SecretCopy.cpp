#include "app/common/protocol/SecretCopy.h"

#include "app/common/system/File.h"

#include <algorithm>
#include <sys/stat.h>

namespace ty::run {
namespace {

/// The job's folder has links to the project's keys, and a script that saves its own source follows them.
bool isPrivateKey(const WrittenFile& file)
{
    constexpr std::int64_t largestKey = 64 << 10;
    const std::string name = file.path.filename();
    if (file.size > largestKey || name.ends_with(".pub"))
        return false;
    if (std::ranges::any_of(file.path, [](const fs::path& part) { return part == ".ssh" || part == ".gnupg"; }))
        return true;
    const bool isNamedSo = name.starts_with("id_") || name.ends_with(".pem") || name.ends_with(".key");
    return isNamedSo && !file.isReadableByAll && file.read().find("PRIVATE KEY-----") != std::string::npos;
}

} // namespace

bool isSecretCopy(const WrittenFile& file, const SecretFileContents& secrets)
{
    constexpr std::int64_t shortest = 8; // A file of a few bytes could equal a result by chance.
    if (isPrivateKey(file))
        return true;
    const std::string name = file.path.filename();
    return std::ranges::any_of(secrets, [&](const auto& secret) {
        const auto& [path, bytes] = secret;
        const std::string original = fs::path(path).filename();
        if (!file.isReadableByAll && (name.starts_with(original + '.') || name == original + '~'))
            return true;
        return file.size >= shortest && file.size == std::ssize(bytes) && std::ranges::equal(file.read(), bytes);
    });
}

bool isSecretCopy(const fs::path& file, const SecretFileContents& secrets)
{
    struct stat status = {};
    if (::lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const auto read = [&file] { return sys::readSmallFile(file).value_or(""); };
    return isSecretCopy({file, status.st_size, (status.st_mode & S_IROTH) != 0, read}, secrets);
}

} // namespace ty::run
