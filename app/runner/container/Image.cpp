#include "app/runner/container/Image.h"

#include "app/common/system/Text.h"
#include "app/runner/transfer/Tool.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <sstream>

namespace ty::runner {
namespace {

constexpr std::string_view defaultRegistry = "docker.io";

/// "12.5MiB" or "13MB". Negative if it is neither.
std::int64_t bytesIn(const std::string& word)
{
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    const std::string unit = sys::lowerCase(end);
    const size_t power = unit.empty() ? std::string::npos : std::string_view("bkmgt").find(unit.front());
    if (end == word.c_str() || power == std::string::npos || !unit.ends_with('b'))
        return -1;
    return std::llround(number * std::pow(unit.size() == 3 ? 1024.0 : 1000.0, power));
}

bool isPresent(const run::Launch& launch)
{
    const ToolResult result = runTool(
        launch, {{launch.container.runtime, "image", "inspect", "--format={{.Id}}", "--", launch.container.image}});
    return static_cast<bool>(result);
}

/// The login reaches the tool as a file that is its standard input, so it is never on a disk or a command line.
void addLogin(ToolCall& call, const run::Launch& launch, const run::Login& login)
{
    const std::string registry = registryOf(launch.container.image);
    const bool isDocker = launch.container.runtime == "docker";
    const std::string key = isDocker && registry == defaultRegistry ? "https://index.docker.io/v1/" : registry;
    call.input = nlohmann::json{{"auths", {{key, {{"auth", login.basic}}}}}}.dump();
    if (!isDocker) {
        call.arguments.emplace_back("--authfile=/dev/stdin");
        return;
    }
    const fs::path folder = launch.cacheFolder + ".docker";
    std::error_code alreadyThere;
    fs::create_directories(folder);
    fs::create_symlink("/dev/stdin", folder / "config.json", alreadyThere);
    call.variables.emplace_back("DOCKER_CONFIG", folder);
}

void pull(const TransferContext& context)
{
    const run::Container& container = context.launch.container;
    const std::string registry = registryOf(container.image);
    ToolCall call{.arguments = {container.runtime, "pull"}, .variables = {{"TERM", "xterm"}}, .wantsTerminal = true};
    // Docker trusts a registry on this computer without a certificate, and podman has to be told.
    if (container.runtime == "podman" && isLoopbackRegistry(container.image))
        call.arguments.emplace_back("--tls-verify=false");
    if (const run::Login* login = context.login(container.credential))
        addLogin(call, context.launch, *login);
    // Given a short name, podman would ask which registry is meant.
    call.arguments.insert(
        call.arguments.end(),
        {"--", container.image.starts_with(registry + '/') ? container.image : registry + '/' + container.image});

    PullProgress layers;
    call.listen = [&](std::string_view line) {
        layers.read(line);
        context.reportBytes("Pulling " + sys::inQuotes(container.image), layers.done(), layers.total());
    };
    if (const ToolResult result = runTool(context.launch, call); !result)
        throw std::runtime_error(pullError(result.complaint(), container.credential));
}

} // namespace

std::string registryOf(const std::string& image)
{
    const std::string first = image.substr(0, image.find('/'));
    const bool isHost = first != image && (first.find_first_of(".:") != std::string::npos || first == "localhost");
    return isHost ? first : std::string(defaultRegistry);
}

bool isLoopbackRegistry(const std::string& image)
{
    const std::string registry = registryOf(image);
    const std::string host = registry.substr(0, registry.find(':'));
    return host == "localhost" || host == "127.0.0.1";
}

std::string pullError(const std::string& complaint, const std::string& credential)
{
    const auto has = [text = sys::lowerCase(complaint)](const char* part) {
        return text.find(part) != std::string::npos;
    };
    if (has("manifest unknown"))
        return "the registry has no such image or tag";
    if (has("unauthorized") || has("authentication required") || has("no basic auth") || has("access denied")
        || has("is denied"))
        return credential.empty() ? "the registry has no such image, or wants a credential for it"
                                  : "the registry refused the credential " + sys::inQuotes(credential);
    return complaint;
}

std::vector<std::string> withImageCommand(const run::Launch& launch, std::vector<std::string> arguments)
{
    if (arguments.empty() || arguments.front() != run::imageCommand)
        return arguments;
    const ToolResult result = runTool(launch, {{launch.container.runtime, "image", "inspect",
                                                "--format={{json .Config}}", "--", launch.container.image}});
    const nlohmann::json config = nlohmann::json::parse(result.output, nullptr, false);
    std::vector<std::string> command;
    for (const char* part : {"Entrypoint", "Cmd"}) {
        for (const nlohmann::json& word : config.contains(part) ? config[part] : nlohmann::json())
            command.push_back(word.get<std::string>());
    }
    if (command.empty())
        throw std::runtime_error("The image " + sys::inQuotes(launch.container.image) + " has no command of its own");
    command.insert(command.end(), arguments.begin() + 1, arguments.end());
    return command;
}

void obtainImage(const TransferContext& context)
{
    const run::Container& container = context.launch.container;
    if (container.pullPolicy != "Always" && isPresent(context.launch))
        return;
    if (container.pullPolicy == "Never")
        throw std::runtime_error("it has not been pulled before, and its pull policy is Never");
    pull(context);
    context.note(run::EventType::Notice, "Pulled " + sys::inQuotes(container.image) + '.');
}

// podman: "Copying blob 5b0f5a3c2e1d [===>------] 12.0MiB / 100.0MiB", and then "… done".
// docker: "5b0f5a3c2e1d: Downloading [===>      ]  12MB/100MB", and then "… Download complete".
void PullProgress::read(std::string_view line)
{
    std::string text(line);
    std::ranges::replace(text, '/', ' ');
    std::istringstream stream(text);
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    const bool isPodman = text.starts_with("Copying blob ");
    if (words.size() < 3 || (!isPodman && (words[0].size() != 13 || !words[0].ends_with(':'))))
        return;

    auto& [done, total] = m_layers[words[isPodman ? 2 : 0]];
    std::vector<std::int64_t> sizes;
    for (size_t i = isPodman ? 3 : 1; i < words.size(); ++i) {
        if (bytesIn(words[i]) >= 0)
            sizes.push_back(bytesIn(words[i]));
    }
    if (sizes.size() >= 2 && (isPodman || words[1] == "Downloading"))
        std::tie(done, total) = std::pair(sizes[0], sizes[1]);
    else
        done = total;
}

std::int64_t PullProgress::done() const
{
    std::int64_t sum = 0;
    for (const auto& [id, layer] : m_layers)
        sum += layer.first;
    return sum;
}

std::int64_t PullProgress::total() const
{
    std::int64_t sum = 0;
    for (const auto& [id, layer] : m_layers)
        sum += layer.second;
    return sum;
}

} // namespace ty::runner
