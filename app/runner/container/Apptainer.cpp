#include "app/runner/container/Apptainer.h"

#include "app/common/system/Text.h"
#include "app/runner/container/Image.h"
#include "app/runner/container/RunCommand.h"
#include "app/runner/transfer/Digest.h"
#include "app/runner/transfer/Tool.h"

namespace ty::runner {
namespace {

std::string imageFileOf(const run::Launch& launch)
{
    const std::string& image = launch.apptainer.image;
    return image.starts_with('/') ? image : launch.cacheFolder + ".images/" + shortDigest(image) + ".sif";
}

} // namespace

void obtainImageFile(const TransferContext& context)
{
    const run::Container& wanted = context.launch.apptainer;
    const fs::path file = imageFileOf(context.launch);
    if (wanted.image.starts_with('/') && !fs::exists(file))
        throw std::runtime_error("the file is gone");
    if (wanted.image.starts_with('/') || (wanted.pullPolicy != "Always" && fs::exists(file)))
        return;
    if (wanted.pullPolicy == "Never")
        throw std::runtime_error("it has not been pulled before, and its pull policy is Never");

    context.progress("Pulling " + sys::inQuotes(wanted.image) + '.', -1);
    fs::create_directories(file.parent_path());
    const std::string draft = file.string() + '.' + context.launch.job + ".partial";
    ToolCall call{{"apptainer", "pull", "--force"}};
    if (isLoopbackRegistry(wanted.image))
        call.arguments.emplace_back("--no-https");
    call.arguments.insert(call.arguments.end(), {draft, "docker://" + wanted.image});
    if (const run::Login* login = context.login(wanted.credential)) {
        for (const std::string product : {"APPTAINER", "SINGULARITY"}) {
            call.variables.emplace_back(product + "_DOCKER_USERNAME", login->username);
            call.variables.emplace_back(product + "_DOCKER_PASSWORD", login->secret);
        }
    }
    if (const ToolResult result = runTool(context.launch, call); !result) {
        fs::remove(draft);
        throw std::runtime_error(pullError(result.complaint(), wanted.credential));
    }
    fs::rename(draft, file);
    context.note(run::EventType::Notice, "Pulled " + sys::inQuotes(wanted.image) + '.');
}

std::vector<std::string> apptainerCommand(const run::Launch& launch, const run::RunFolder& folder)
{
    std::vector<std::string> command{"apptainer", "--quiet", "exec", "--cleanenv", "--pwd", launch.workdir};
    if (!launch.gpus.empty())
        command.emplace_back("--nv");
    const std::vector<std::string> mounts = mountOptions(launch, folder, sys::ownProgram());
    command.insert(command.end(), mounts.begin(), mounts.end());
    command.insert(command.end(), {imageFileOf(launch), containedRunner});
    return command;
}

} // namespace ty::runner
