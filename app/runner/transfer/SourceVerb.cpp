#include "app/common/protocol/Masker.h"
#include "app/runner/Verbs.h"
#include "app/runner/kubernetes/FileTransfer.h"
#include "app/runner/supervisor/HelperProcess.h"
#include "app/runner/transfer/Remote.h"

#include <iostream>
#include <unistd.h>

namespace ty::runner {
namespace {

/// For a pod whose image has no tool to fetch it.
void sendSource(const TransferContext& context, const run::Source& source)
{
    std::optional<CacheEntry> entry;
    if (source.kind != "path")
        Remote::of(context, source)->update(entry.emplace(context, source));
    sendFiles(entry ? entry->folder() : fs::path(source.location));
}

} // namespace

int serveSource(const std::string& action)
{
    const run::Secrets secrets = run::readSecrets(STDIN_FILENO);
    std::string line;
    std::getline(std::cin, line);
    const run::Launch launch = run::parse<run::Launch>(line).value();
    const TransferContext context{launch, secrets};
    const run::Source& source = launch.sources.at(0);
    try {
        if (action == "send")
            sendSource(context, source);
        else if (action != "checkout")
            std::cout << Remote::of(context, source)->test();
        else if (source.kind == "git")
            std::cout << checkOut(context, source, launch.workdir);
        else
            downloadFromBucket(context, source, launch.workdir);
        return 0;
    } catch (const std::exception& error) {
        std::ostream& out = action == "send" ? std::cerr : std::cout; // `send` has the files on standard output.
        out << run::Masker::apply(secrets.masks, causeOf(error));
        return 1;
    }
}

} // namespace ty::runner
